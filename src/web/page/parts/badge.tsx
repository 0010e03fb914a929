import type { Words } from "../../../journal/causes.ts";
import { say } from "../state/preferences.ts";
import { Icon } from "./icon.tsx";

/** Each has a shape as well as a colour. */
export type Tone = "good" | "plain" | "warning" | "bad" | "off" | "waiting";

export function Badge({ tone, words }: { tone: Tone; words: Words }) {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={tone} />
      {say(words)}
    </span>
  );
}
