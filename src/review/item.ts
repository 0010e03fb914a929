import type { Language } from "../journal/causes.ts";

/** What the owner is asked. Its first word names the part that acts on the answer. */
export type Question =
  | "effect_unknown"
  | "effect_reworded"
  | "effect_absent"
  | "action_delete"
  | "action_send"
  | "repair_offered"
  | "repair_plan"
  | "output_invalid"
  | "output_doubtful";

export type ItemKind = "effect" | "action" | "repair" | "output";

export type EvidenceName =
  | "task"
  | "effect"
  | "call"
  | "resembles"
  | "sentAt"
  | "key"
  | "reason"
  | "lastLook"
  | "fault"
  | "repair"
  | "actions"
  | "diff"
  | "size"
  | "files"
  | "contract"
  | "candidates";

/** Redacted by the part that asks. */
export type Evidence = Partial<Record<EvidenceName, string>>;

export type Verdict = "approved" | "rejected";

export interface ReviewItem {
  /** Never used twice, so an old message cannot decide a new item. */
  id: number;
  question: Question;
  /** The id of what it is about, such as an operation. */
  subject: string;
  evidence: Evidence;
  /** That of the work it came from. */
  language: Language;
  /** The id of the host whose work it is, if the store is shared. */
  host?: string;
  /**
   * `resolved`: a person said how the effect ended. `withdrawn`: it settled itself. An item never expires, since silence
   * is no answer.
   */
  status: "open" | Verdict | "resolved" | "withdrawn";
  openedAt: number;
  closedAt?: number;
  closedBy?: string;
}

export function kindOf({ question }: ReviewItem): ItemKind {
  return question.split("_")[0] as ItemKind;
}
