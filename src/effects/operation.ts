import type { Language } from "../journal/causes.ts";
import type { Question } from "../review/item.ts";
import type { Place } from "../store/hosts.ts";
import type { ProcessId, Senders } from "../system/processes.ts";
import { hashOf } from "./hash.ts";
import type { Lookup } from "./lookups/lookup.ts";
import type { State } from "./states.ts";
import type { Signs } from "./write.ts";

export { shortId } from "../store/operations.ts";

/** The work within which a write happens at most once. */
export interface Scope {
  /** `job:…` for a cron occurrence, `turn:…` for a chat turn, `key:…` for a caller's key. */
  id: string;
  /** One try at that work. A retry of a job has the same scope and a new pass, and remembers nothing. */
  pass: string;
  /** What the work is, in words. */
  task: string;
  language: Language;
  /** The cron occurrence that can be run again for it, with the job's sealed definition. */
  occurrence?: { id: string; job: string };
  callerKey?: string;
}

/** Who will report how an attempt, or a look-up, ended. */
export interface Holder {
  process: ProcessId;
  /** Where that runs, for a look-up. An attempt's holder is where its operation says. */
  place?: Place;
  /** The agent's run that made the call. */
  runId?: string;
  /** The end of a look-up's lease. An attempt has none: a clock that leaps ahead would free a write still on its way. */
  until?: number;
  /** Set once the call has returned and its command goes on. */
  background?: { sessionKey: string; handle: string };
}

/** One write in one scope, through all of its attempts. Every text in it is redacted. */
export interface Operation {
  id: string;
  scope: string;
  task: string;
  intent: string;
  target: string;
  payloadHash: string;
  summary: string;
  state: State;
  /** The home that made the last attempt. No other judges its processes or runs its check. */
  host: string;
  /** In which of that host's boots, if the store is shared. */
  boot?: string;
  /** When it next needs attention; once settled, when it was. Absent if it needs none. */
  dueAt?: number;
  createdAt: number;
  updatedAt: number;
  language: Language;
  occurrence?: string;
  callerKey?: string;
  onlyPossible?: boolean;
  lookup?: Lookup;
  signs?: Signs;

  attempts: number;
  pass: string;
  attemptedAt?: number;
  /** When the last process that could send it was known to be gone. */
  endedAt?: number;
  /** The machine's uptime at that moment. */
  endedAtUptime?: number;
  holder?: Holder;
  /** The attempt's holder, if another host gave up waiting for it. It may still be at work. */
  unheard?: Holder;
  /** Counts the holders, so that a result from an earlier one is not taken for the present one's. */
  turn: number;
  senders?: Senders;
  sentKey?: string;
  /** Until when the service answers a repeat under `sentKey` without acting again. */
  replayUntil?: number;
  /** It was sent more than once under its key, so no one refusal speaks for all. */
  replayed?: boolean;

  /** How long after `endedAt` an empty look-up is believed. */
  settleMs: number;
  looks: number;
  /** A look-up has failed to tell. */
  lookedInVain?: boolean;
  /** What the latest one said. */
  lastLook?: string;
  /** Why it is in its state. */
  reason?: string;
  receipt?: string;
  settledBy?: "result" | "lookup" | "owner";

  /** The pass that has been shown its success, and the local work that had been done by then. */
  seenBy?: string;
  revision?: string;
  /** A call was turned away because of it. */
  repeatBlocked?: boolean;
  /** It is absent, and its job is to run again for it. */
  wantsRun?: boolean;
  /** The owner has asked for it to be made. */
  approved?: boolean;
  /** For a held call, the earlier ones that it may be a rewording of. */
  resembles?: string;
  /** A held call that another operation's next try stands for. */
  superseded?: boolean;
  review?: { id: number; question: Question };
  /** The latest review item that it has had. */
  lastItem?: number;
}

/** What an attempt printed or returned, for a repeat to be given. */
export interface StoredResult {
  text: string;
  stderr?: string;
  /** `latin1` keeps bytes that are not text. */
  encoding?: "latin1";
  truncated?: boolean;
}

/** Lets its bearer report on one attempt or look-up. */
export interface Ticket {
  id: string;
  turn: number;
  attempt: number;
}

export function ticketOf({ id, turn, attempts }: Operation): Ticket {
  return { id, turn, attempt: attempts };
}

// An id is `<scope>-<target>-<ordinal>`, so one index finds an operation, those of a target and those of a scope.

export function scopePrefix(scopeId: string): string {
  return `${hashOf(scopeId).slice(0, 20)}-`;
}

export function targetPrefix(scopeId: string, target: string): string {
  return `${scopePrefix(scopeId)}${hashOf(target).slice(0, 12)}-`;
}

/** A caller's key may hold a secret, so it is known by its hash. */
export function scopeOfKey(key: string): string {
  return `key:${hashOf(key).slice(0, 32)}`;
}
