import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import { say } from "../state/preferences.ts";

interface Props {
  title: Words;
  tools?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Section({ title, tools, class: extra = "", children }: Props) {
  const titleId = useId();
  return (
    <section class={`stack ${extra}`} aria-labelledby={titleId}>
      <header class="spread">
        <h2 id={titleId}>{say(title)}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}
