import type { Words } from "../../../journal/causes.ts";
import type { ProblemView } from "../../contract.ts";
import { reveal } from "../format.ts";
import { Icon } from "../parts/icon.tsx";
import { say } from "../state/preferences.ts";

export function Problems({ problems, ifNone }: { problems: ProblemView[]; ifNone: Words }) {
  return (
    <ul class="problems small">
      {problems.length === 0 && (
        <li class="verdict good">
          <Icon name="good" />
          {say(ifNone)}
        </li>
      )}
      {problems.map(({ field, message }, place) => (
        <li key={place} class="verdict bad">
          <Icon name="bad" />
          <span>
            {field && <code>{reveal(field)}</code>} {reveal(say(message))}
          </span>
        </li>
      ))}
    </ul>
  );
}
