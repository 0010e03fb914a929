import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  look?: "primary" | "danger" | "quiet" | "plain";
  icon?: IconName;
  /** Unlike a disabled button, it keeps the focus. */
  isBusy?: boolean;
  describedBy?: string;
  onPress(): void;
  children: ComponentChildren;
}

export function Button({ look = "plain", icon, isBusy, describedBy, onPress, children }: Props) {
  return (
    <button
      type="button"
      class={`button look-${look}`}
      aria-disabled={isBusy || undefined}
      aria-describedby={describedBy}
      // The second half of a double tap may land on a button that the first half has just put there.
      onClick={({ detail }) => isBusy || detail > 1 || onPress()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
