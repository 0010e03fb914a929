import { Notice } from "../parts/notice.tsx";
import { useCell } from "../state/cell.ts";
import { connection, staleBecause } from "../state/changes.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function Connection() {
  const state = useCell(connection);
  const stale = useCell(staleBecause);
  const trouble = state === "lost" ? W.lost : stale && W.stale(stale);
  return (
    <>
      <span class={`connection ${state}`}>
        <span>{say(W.connection[state])}</span>
      </span>
      <div class="offline" role="status">
        {trouble && <Notice tone="warning" words={trouble} />}
      </div>
    </>
  );
}
