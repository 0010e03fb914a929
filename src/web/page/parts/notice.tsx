import type { Words } from "../../../journal/causes.ts";
import type { Tone } from "./badge.tsx";
import { Icon } from "./icon.tsx";
import { Prose } from "./prose.tsx";

export function Notice({ tone, words, role }: { tone: Tone; words: Words; role?: "alert" }) {
  return (
    <p class={`notice ${tone}`} role={role}>
      <Icon name={tone} />
      <span>
        <Prose words={words} />
      </span>
    </p>
  );
}
