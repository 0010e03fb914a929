import type { ComponentChildren } from "preact";
import { reveal } from "../format.ts";
import type { Tone } from "./badge.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { Time } from "./time.tsx";

interface Props {
  to: string;
  icon: IconName;
  tone: Tone;
  title: string;
  gist: string;
  at: number;
  /** Short facts, on one line. */
  children: ComponentChildren;
}

/** Its height does not depend on its text, so an update in place moves nothing. */
export function RowLink({ to, icon, tone, title, gist, at, children }: Props) {
  return (
    <a class="row" href={to}>
      <span class={`emblem ${tone}`}>
        <Icon name={icon} />
      </span>
      <strong class="row-title">{reveal(title)}</strong>
      <span class="row-gist">{reveal(gist)}</span>
      <span class="row-facts">
        {children}
        <Time at={at} />
      </span>
    </a>
  );
}
