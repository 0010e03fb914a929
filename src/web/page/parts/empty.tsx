import type { ComponentChildren } from "preact";
import type { Words } from "../../../journal/causes.ts";
import { say } from "../state/preferences.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Prose } from "./prose.tsx";

export interface Emptiness {
  icon: IconName;
  title: Words;
  about: Words;
}

export function Empty({ icon, title, about, children }: Emptiness & { children?: ComponentChildren }) {
  return (
    <div class="card empty">
      <Icon name={icon} />
      <strong>{say(title)}</strong>
      <p class="muted">
        <Prose words={about} />
      </p>
      {children}
    </div>
  );
}
