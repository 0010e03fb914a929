import type { TrashSummary } from "../../contract.ts";
import { formatBytes, reveal } from "../format.ts";
import { Facts } from "../parts/facts.tsx";
import { Paths } from "../parts/paths.tsx";
import { Time } from "../parts/time.tsx";
import { write } from "../state/api.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Entry } from "./entry.tsx";

interface Props {
  entry: TrashSummary;
  isGone: boolean;
  onChange(): Promise<void>;
}

export function TrashEntry({ entry: { id, at, call, paths, files, bytes, canRestore }, isGone, onChange }: Props) {
  const restore = { label: W.restore, effects: [W.restoreEffect], take: () => write("/trash/:id/restore", id, {}) };
  const head = (
    <>
      <p class="row-facts">
        <span class="clipped">
          {say(W.fileCount(files))} · {formatBytes(bytes)}
        </span>
        <Time at={at} />
      </p>
      <h3 class="code">{reveal(call)}</h3>
    </>
  );
  return (
    <Entry head={head} wayBack={canRestore && !isGone ? restore : undefined} onChange={onChange}>
      <Paths paths={paths} />
      <Facts
        facts={[
          { label: W.when, value: <Time at={at} as="exact" /> },
          { label: W.field.id, value: id },
        ]}
      />
    </Entry>
  );
}
