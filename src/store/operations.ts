// What the journal and a move need to know of the ledger's rows. The state machine is in `effects/states.ts`.

export type State =
  /** Recorded, and held before anything was sent. */
  | "prepared"
  | "attempted"
  | "confirmed"
  | "confirmed_absent"
  | "unknown"
  /** Being looked up, or repeated under the service's own key. */
  | "reconciling"
  /** No further try is wanted. */
  | "abandoned";

export const UNSETTLED: readonly State[] = ["prepared", "attempted", "unknown", "reconciling"];

/** For lists and the journal: the start of each part of an id. The start of the whole is the same throughout a scope. */
export function shortId(id: string): string {
  const [scope = "", target = "", ordinal] = id.split("-");
  return ordinal ? `${scope.slice(0, 8)}-${target.slice(0, 6)}-${ordinal}` : id;
}
