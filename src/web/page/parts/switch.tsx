import { useId } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import type { Cell } from "../state/cell.ts";
import { say } from "../state/preferences.ts";

interface Props<Value extends string> {
  label: Words;
  choices: Record<Value, Words>;
  cell: Cell<Value>;
}

export function Switch<Value extends string>({ label, choices, cell }: Props<Value>) {
  const group = useId();
  return (
    <fieldset class="switch">
      <legend class="unseen">{say(label)}</legend>
      {(Object.keys(choices) as Value[]).map((value) => (
        <label key={value}>
          <input type="radio" name={group} checked={value === cell.get()} onChange={() => cell.set(value)} />
          <span>{say(choices[value])}</span>
        </label>
      ))}
    </fieldset>
  );
}
