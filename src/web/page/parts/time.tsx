import { type DateStyle, formatAge, formatDate } from "../format.ts";

export function Time({ at, as }: { at: number; as?: DateStyle }) {
  return (
    <time dateTime={new Date(at).toISOString()} title={formatDate(at, "exact")}>
      {as ? formatDate(at, as) : formatAge(at)}
    </time>
  );
}
