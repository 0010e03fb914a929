import { Notice } from "../parts/notice.tsx";
import { useCell } from "../state/cell.ts";
import { connection } from "../state/changes.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function Connection() {
  const state = useCell(connection);
  return (
    <>
      <span class={`connection ${state}`}>
        <span>{say(W.connection[state])}</span>
      </span>
      <div class="offline" role="status">
        {state === "lost" && <Notice tone="warning" words={W.lost} />}
      </div>
    </>
  );
}
