import { redact } from "../../journal/redact.ts";
import type { Action } from "./action.ts";

/** Without its value, which only the masked diff shows. */
export function describeAction(action: Action): string {
  const { do: name, ...rest } = action;
  const places = Object.entries(rest).filter(([key, place]) => key !== "value" && place !== undefined);
  return redact(`${name} ${places.map(([, place]) => [place].flat().join(".")).join(" → ")}`.trim());
}
