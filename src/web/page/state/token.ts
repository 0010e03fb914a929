import { createCell } from "./cell.ts";
import { drafts, settings } from "./storage.ts";

export const token = createCell(settings.read("token"));
/** Why the sign-in view is showing, if not for want of a token. */
export const wasRefused = createCell(false);

/** The token that was in use before one that has not been accepted yet. */
let earlier: string | undefined;

function keep(value: string | undefined): void {
  settings.write("token", value);
  token.set(value);
}

export function signIn(value: string): void {
  // Nothing else can be sent in a header.
  const isSendable = /^[!-~]+$/.test(value);
  wasRefused.set(!isSendable);
  if (!isSendable || value === token.get()) return;
  earlier = token.get();
  keep(value);
}

export function signOut(): void {
  earlier = undefined;
  wasRefused.set(false);
  drafts.clear();
  keep(undefined);
}

/** A link with a stale token must not sign out someone whose own is good. */
export function noteVerdict(sent: string | undefined, isAccepted: boolean): void {
  if (sent !== token.get()) return;
  const fallback = earlier;
  earlier = undefined;
  wasRefused.set(!isAccepted);
  if (!isAccepted) keep(fallback);
}

export function followOtherTabs(): void {
  addEventListener("storage", () => {
    token.set(settings.read("token"));
    if (!token.get()) drafts.clear();
  });
}
