import type { DrillResult } from "../drill/result.ts";
import type { State } from "../effects/states.ts";
import type { OperationView } from "../effects/view.ts";
import type { Words } from "../journal/causes.ts";
import type { Statistics } from "../journal/statistics/figures.ts";
import type { RunSummary, Timeline } from "../journal/timeline/steps.ts";
import type { EvidenceName, ItemKind, ReviewItem } from "../review/item.ts";
import type { Sequel } from "../review/sequel.ts";

export type { Sequel };

// What the page's API takes and gives. Types only, since the page imports them too. Times are milliseconds since the epoch.

/** Under `/_clawmend/api`. Every request carries `Authorization: Bearer TOKEN`. */
export interface Reads {
  "/me": Me;
  /** `?range=24h|7d|30d`. */
  "/overview": Overview;
  "/protection": Protection;
  "/drill": DrillState;
  /** `?status=open|closed&before=CURSOR`. */
  "/review": Listing<ItemSummary>;
  "/review/:id": ItemDetail;
  /** `?only=eventful&before=CURSOR`. */
  "/runs": Listing<RunSummary>;
  /** By a run's id, a trace id, an operation's id or a review item's subject. */
  "/runs/:id": Timeline;
  /** `?state=STATE|unsettled&find=ID_OR_KEY&before=CURSOR`. */
  "/effects": Listing<EffectSummary>;
  "/effects/:id": EffectDetail;
  /** `?before=CURSOR`. */
  "/repairs": Listing<RepairSummary>;
  "/trash": Listing<TrashSummary>;
}

// Beside these, `GET /review/:id/report?language=` and `GET /report?range=&language=` give one HTML file each, and
// `GET /changes` is a stream of server-sent events whose data is a `Change`.

export interface Writes {
  /** With `openedAt`, only if the number still names the item that was opened then. */
  "/review/:id/decision": { body: Choice & { openedAt?: number }; answer: Outcome };
  /** Judges an edited output against its contract, and decides nothing. */
  "/review/:id/check": { body: { text: string; pick?: number }; answer: { problems: ProblemView[] } };
  "/repairs/:id/undo": { body: NoBody; answer: Done };
  "/trash/:id/restore": { body: NoBody; answer: Done };
  "/drill": { body: NoBody; answer: DrillState };
}

type NoBody = Record<string, never>;

/** With 400, 401, 403, 404, 409 (already decided, or not possible now), 422 (an edit breaks its contract) or 503. */
export interface Refusal {
  error: Words;
  problems?: ProblemView[];
  /** With the 409 for an item that is closed. Without `by`, it settled itself. */
  decided?: { status: ReviewItem["status"]; by?: string; at: number };
}

export interface Listing<Row> {
  /** Newest first. */
  rows: Row[];
  /** The cursor of the next, older page. */
  before?: string;
}

/** Sent at once, and whenever either mark moves. `journal` also moves with `/protection` and `/drill`. */
export interface Change {
  journal: string;
  review: string;
  openItems: number;
}

export interface Me {
  /** The token's name, which is recorded with each decision. */
  name: string;
  mayDecide: boolean;
  version: string;
  /** This host's name, if the store is shared. */
  host?: string;
}

export interface Overview extends Statistics {
  openItems: number;
  /** The first few. */
  needsMe: ItemSummary[];
  unsettledEffects: number;
}

export interface Protection {
  /** The install is being read. Until the first reading is in, all else here is empty. */
  isChecking: boolean;
  /** One for each promise, and one each for notifications and the store. */
  parts: PartStatus[];
  providers: { name: string; protected: boolean; reason?: string }[];
  problems: Words[];
  /** What a new user has yet to do, in order. */
  steps: { done: boolean; text: Words; command?: string; action?: "drill" }[];
  /** Those that share the store. */
  hosts: { name: string; seenAt: number; isThis: boolean }[];
}

export interface PartStatus {
  part: "relay" | "effects" | "healer" | "output" | "notifications" | "store";
  state: "on" | "partly" | "off";
  detail: Words;
}

export interface DrillState {
  state: "never" | "running" | "passed" | "failed";
  startedAt?: number;
  results: DrillResult[];
  problem?: string;
}

export interface ItemSummary
  extends Pick<ReviewItem, "id" | "question" | "status" | "openedAt" | "closedAt" | "closedBy"> {
  kind: ItemKind;
  title: Words;
  gist: string;
  /** The name of its host, if that is another. */
  host?: string;
}

export interface ItemDetail extends ItemSummary {
  /** All but what `candidates`, `files` and `diff` show. */
  evidence: { name: EvidenceName; label: Words; text: string }[];
  /** None once it is closed. */
  options: { choice: Choice["choice"]; label: Words; effect: Words; isRisky: boolean }[];
  /** For `/runs/:id`. */
  run?: string;
  effect?: EffectSummary;
  candidates?: CandidateView[];
  files?: { paths: string[]; more: number };
  diff?: DiffLine[];
  /** Once it is closed: what has come of the decision so far, or what the owner has to do. */
  sequel?: Sequel;
}

export interface CandidateView {
  /** Counted from 1. */
  number: number;
  model: string;
  isDefault: boolean;
  isPicked: boolean;
  problems: ProblemView[];
  /**
   * For reading: laid out alike, with secrets masked, and what differs from the other candidates marked.
   * All have as many lines, so that common ones stand level: a line with no spans fills a gap.
   */
  lines: { text: string; differs: boolean }[][];
  /** The exact text, to start an edit from. Only for a token that may decide, and up to a million characters. */
  text?: string;
}

export interface ProblemView {
  field?: string;
  message: Words;
}

export interface DiffLine {
  kind: "same" | "added" | "removed" | "heading";
  /** Without a sign. */
  text: string;
}

export type Choice =
  /** For an unknown effect, `approve` says that it did not happen. `despiteProblems` accepts an edit that fails its check. */
  | { choice: "approve"; pick?: number; text?: string; despiteProblems?: boolean }
  | { choice: "reject" }
  | { choice: "happened"; receipt?: string }
  /** Decides nothing, unless the look-up settles it. */
  | { choice: "look_again" };

export interface Outcome {
  item: ItemDetail;
  next: Words;
}

export interface Done {
  message: Words;
}

export interface EffectSummary extends OperationView {
  state: State;
  host?: string;
}

export interface EffectDetail extends EffectSummary {
  output?: string;
}

export interface RepairSummary {
  id: string;
  at: number;
  state: "applying" | "kept" | "rolled_back" | "undone" | "interrupted";
  kind: "automatic" | "assisted";
  fault: Words;
  fix: Words;
  failure?: Words;
  diff?: DiffLine[];
  canUndo: boolean;
  /** The name of its host, if that is another. Only that host can undo it. */
  host?: string;
}

export interface TrashSummary {
  id: string;
  at: number;
  call: string;
  paths: string[];
  files: number;
  bytes: number;
  canRestore: boolean;
}
