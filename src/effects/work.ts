import type { Work } from "../journal/timeline/parts.ts";
import { type Scope, scopePrefix } from "./operation.ts";
import { LONGEST_LINE, storedText } from "./stored-text.ts";

/** A scope, as a timeline knows it. */
export function workOf({ id, task }: Scope): Work {
  return { id: scopePrefix(id), task: storedText(task, LONGEST_LINE) };
}
