import { formatCount, formatDate } from "../format.ts";

const HEIGHT = 40;
/** So that one among thousands still shows. */
const LEAST = 2;

interface Props {
  values: number[];
  starts: number[];
  /** The value of a bar of full height, if not the largest. */
  scale?: number;
  hangs?: boolean;
}

/** The figures are in words beside it, and in a table. */
export function Bars({ values, starts, scale = Math.max(...values), hangs }: Props) {
  return (
    <svg
      class={hangs ? "bars hanging" : "bars"}
      viewBox={`0 0 ${values.length} ${HEIGHT}`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {values.map((value, place) => {
        const height = Math.max(LEAST, (value / scale) * HEIGHT);
        return (
          value > 0 && (
            <rect key={place} x={place + 0.12} y={hangs ? 0 : HEIGHT - height} width={0.76} height={height}>
              <title>{`${formatDate(starts[place] ?? 0, "minute")}: ${formatCount(value)}`}</title>
            </rect>
          )
        );
      })}
    </svg>
  );
}
