import { writeEvent } from "../../journal/journal.ts";
import { notePart } from "../../journal/timeline/parts.ts";
import { DAY_MS } from "../../system/time.ts";
import { atomically, type Ledger, type Locked } from "../ledger.ts";
import type { Scope } from "../operation.ts";
import { workOf } from "../work.ts";
import { type Action, ask, type Footprint, forgetHeld, type Held, heldBy, isApproved, subjectOf } from "./held.ts";

/** After that, the owner may have forgotten it, and the files may be others. */
export const APPROVAL_LASTS_MS = 7 * DAY_MS;

export type Admission =
  | { is: "allowed" }
  /** `other_call`: the approval is for another wording. `grown`: it was for less. */
  | { is: "asked" | "grown" | "waiting" | "rejected" | "other_call"; held: Held };

/** Uses up the action's approval, or else sees to it that exactly one item asks for it. */
export function admitAction(ledger: Ledger, action: Action, scope: Scope): Promise<Admission> {
  return atomically(ledger, async (locked) => {
    const { admission, item } = await decide(locked, action, scope);
    const { files, bytes } = action.footprint;
    await writeEvent(locked.store, {
      at: locked.now(),
      part: "guard",
      run: subjectOf(action),
      class: action.kind,
      action: admission.is === "allowed" ? "allow" : admission.is === "rejected" ? "refuse" : "hold",
      detail: action.kind === "delete" ? { item, files, bytes } : { item },
    });
    await notePart(locked.store, subjectOf(action), workOf(scope));
    return admission;
  });
}

/** For a call that no longer needs its approval, which must not be left over for a later one. */
export async function spendApproval(ledger: Ledger, call: string): Promise<void> {
  const held = (await heldBy(ledger.store, "call", call)).find(isApproved);
  if (held) await atomically(ledger, ({ store }) => forgetHeld(store, held));
}

async function decide(ledger: Locked, action: Action, scope: Scope): Promise<{ admission: Admission; item: number }> {
  const stands = ({ answer }: Held): boolean =>
    answer?.verdict !== "approved" || answer.at >= ledger.now() - APPROVAL_LASTS_MS;
  // Two messages of one run to one chat are two sends.
  const isRewording = (held: Held): boolean => stands(held) && (action.kind === "delete" || held.pass !== scope.pass);
  const held =
    (await heldBy(ledger.store, "call", action.call)).find(stands) ??
    (await heldBy(ledger.store, "aim", action.aim)).find(isRewording);
  const told = (is: Exclude<Admission["is"], "allowed">, about: Held) => ({
    admission: { is, held: about },
    item: about.item,
  });
  const { pass, occurrence, language } = scope;
  const askNow = () => ask(ledger, { ...action, pass, occurrence, language });

  if (!held) return told("asked", await askNow());
  if (!held.answer) return told("waiting", held);
  if (held.answer.verdict === "rejected") return told("rejected", held);
  if (held.call !== action.call) return told("other_call", held);
  await forgetHeld(ledger.store, held);
  return hasGrown(held.footprint, action.footprint)
    ? told("grown", await askNow())
    : { admission: { is: "allowed" }, item: held.item };
}

/** Where the count was cut short, the owner has approved "more than" it, but only of the paths that were named. */
function hasGrown(approved: Footprint, now: Footprint): boolean {
  const roots = new Set(approved.roots);
  if (now.roots.some((root) => !roots.has(root))) return true;
  return !approved.isCut && (now.isCut || now.files > approved.files || now.bytes > approved.bytes);
}
