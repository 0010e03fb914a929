import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import { useCell } from "../state/cell.ts";
import { openItems } from "../state/changes.ts";
import { say } from "../state/preferences.ts";
import { Icon } from "./icon.tsx";

interface Props {
  title: string;
  about?: Words;
  back?: { to: string; words: Words };
  /** Beside the title, or under it on a phone. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

/** The first view leaves the focus where a browser puts it, ahead of the skip link. */
let isFirst = true;

export function focusTitle(): void {
  document.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function View({ title, about, back, tools, children }: Props) {
  const count = useCell(openItems);
  useEffect(() => {
    document.title = `${count ? `(${count}) ` : ""}${title} · clawmend`;
  }, [title, count]);
  useLayoutEffect(() => {
    if (!isFirst) focusTitle();
    isFirst = false;
  }, []);
  return (
    <div class="view">
      <header class="view-head">
        <div>
          {back && (
            <a class="back" href={back.to}>
              <Icon name="back" />
              {say(back.words)}
            </a>
          )}
          <h1 tabIndex={-1}>{title}</h1>
          {about && <p class="muted">{say(about)}</p>}
        </div>
        {tools}
      </header>
      {children}
    </div>
  );
}
