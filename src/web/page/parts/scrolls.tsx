import type { ComponentChildren } from "preact";
import type { Words } from "../../../journal/causes.ts";
import { say } from "../state/preferences.ts";

export function Scrolls({ label, children }: { label: Words; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section class="scrolls" tabIndex={0} aria-label={say(label)}>
      {children}
    </section>
  );
}
