import { redact } from "../journal/redact.ts";
import type { Senders } from "../system/processes.ts";
import { change, create } from "./change.ts";
import { canReplay, type Decision, decide, type Hashed } from "./decide.ts";
import { hashOf } from "./hash.ts";
import { atomically, type Ledger, type Locked } from "./ledger.ts";
import { keepJob } from "./occurrence.ts";
import { type Holder, type Operation, type Scope, type Ticket, targetPrefix, ticketOf } from "./operation.ts";
import { placeOf } from "./presence.ts";
import { refresh } from "./refresh.ts";
import { readByPrefix } from "./rows.ts";
import { LONGEST_CALL, LONGEST_LINE, storedText } from "./stored-text.ts";
import type { Write } from "./write.ts";

/** A request must reach the service well before its key is forgotten there. */
const KEY_LIFETIME_TRUSTED = 0.9;

const OF_EARLIER_ATTEMPT: Partial<Operation> = {
  replayed: undefined,
  lookedInVain: undefined,
  lastLook: undefined,
  reason: undefined,
  settledBy: undefined,
  approved: undefined,
  wantsRun: undefined,
};

export interface Call {
  scope: Scope;
  writes: readonly Write[];
  holder: Holder;
  senders?: Senders;
  settleMs(write: Write): number;
  /** Names the local work done so far, and the same once this call has run. */
  revision?: { before: string | undefined; after: string };
  meantAgain?: boolean;
}

/** One write that may go out now. It has no ticket if it is a harmless repeat of a confirmed one. */
export interface Permit {
  key: string;
  ticket?: Ticket;
}

export type Admission =
  | { verdict: "go"; permits: Permit[] }
  /** Everything in the call has been done before. `wasKnown`: and this pass had been shown so already. */
  | { verdict: "done"; operations: Operation[]; wasKnown: boolean }
  /** One decision for each write. */
  | { verdict: "held"; decisions: Decision[] };

interface Judged {
  write: Hashed;
  decision: Decision;
  /** The id for it, should it need a new operation. */
  freeId: string;
}

/** Decides whether a call may run. When this returns "go", each of its writes is on the disk as `attempted`. */
export function admit(ledger: Ledger, call: Call): Promise<Admission> {
  return atomically(ledger, (locked) => admitLocked(locked, call));
}

export async function admitLocked(ledger: Locked, call: Call): Promise<Admission> {
  const judged = await judge(ledger, call);
  const certain = judged.filter(({ write }) => !write.onlyPossible);
  // A script that only feeds a write which is done has no more to do.
  const deciding = certain.length > 0 ? certain : judged;
  if (deciding.every(({ decision }) => decision.is === "done")) {
    const done = judged.flatMap(({ decision }) => (decision.is === "done" ? [decision.operation] : []));
    const operations = await inOrder(done, (operation) => answerRepeat(ledger, call, operation));
    return { verdict: "done", operations, wasKnown: done.every(({ seenBy }) => seenBy === call.scope.pass) };
  }

  const mayGo = ({ write, decision }: Judged): boolean =>
    decision.is === "done" ? canReplay(write, decision.operation, ledger.now()) : /send|replay/.test(decision.is);
  if (call.scope.occurrence) await keepJob(ledger.store, call.scope.occurrence);
  if (judged.every(mayGo)) return { verdict: "go", permits: await inOrder(judged, (one) => permit(ledger, call, one)) };
  return { verdict: "held", decisions: await inOrder(judged, (one) => hold(ledger, call, one)) };
}

async function judge(ledger: Locked, { scope, writes, revision, meantAgain }: Call): Promise<Judged[]> {
  const moment = { pass: scope.pass, revision: revision?.before, meantAgain, now: ledger.now() };
  const targets = new Map<string, { open: Operation[]; count: number }>();
  return inOrder(writes, async (unhashed) => {
    const write = { ...unhashed, payloadHash: hashOf(unhashed.payload) };
    const prefix = targetPrefix(scope.id, write.target);
    let target = targets.get(prefix);
    if (!target) {
      const open = await inOrder(await readByPrefix(ledger.store, prefix), (one) => refresh(ledger, one));
      target = { open, count: open.length };
      targets.set(prefix, target);
    }
    const decision = decide(write, target.open, moment);
    // One record cannot serve two writes of a call.
    if (decision.is !== "blocked" && decision.is !== "done") {
      target.open = target.open.filter((one) => one !== decision.operation);
    }
    const needsId = !decision.operation;
    return { write, decision, freeId: `${prefix}${needsId ? ++target.count : 0}` };
  });
}

async function permit(ledger: Locked, call: Call, { write, decision, freeId }: Judged): Promise<Permit> {
  const { scope, holder, senders } = call;
  const before = decision.operation ?? prepare(ledger, call, write, freeId);
  if (decision.is === "done") return { key: before.sentKey ?? before.id };

  const now = ledger.now();
  const sending = {
    holder,
    senders,
    ...placeOf(ledger),
    pass: scope.pass,
    turn: before.turn + 1,
    endedAt: undefined,
    unheard: undefined,
  };
  const fresh = { ...sending, revision: call.revision?.after, repeatBlocked: undefined, signs: write.signs };
  if (decision.is === "replay") {
    const set = { ...fresh, replayed: true, reason: "repeated under the same key" };
    const after = await change(ledger, before, { transition: "reconcile", set });
    return { key: after.sentKey ?? after.id, ticket: ticketOf(after) };
  }

  const key = keyFor(write, before);
  const lifetimeMs = write.key?.lifetimeMs ?? 0;
  const set: Partial<Operation> = {
    ...fresh,
    ...describe(call, write),
    attempts: before.attempts + 1,
    attemptedAt: now,
    sentKey: write.key && redact(key),
    // A key that is used again has been ageing since its first use.
    replayUntil: key === before.sentKey ? before.replayUntil : now + lifetimeMs * KEY_LIFETIME_TRUSTED,
    looks: 0,
    ...OF_EARLIER_ATTEMPT,
  };
  const step = { transition: "attempt", set, result: null } as const;
  return { key, ticket: ticketOf(await (decision.operation ? change : create)(ledger, before, step)) };
}

/** A service replays a refusal too, so only a request that was lost on its way is sent under its old key. */
function keyFor({ key, payloadHash }: Hashed, before: Operation): string {
  if (key?.own) return key.own;
  if (before.attempts === 0) return before.id;
  const lost = before.settledBy === "lookup" && before.payloadHash === payloadHash;
  return (lost && before.sentKey) || `${before.id}-${before.attempts + 1}`;
}

async function hold(ledger: Locked, call: Call, { write, decision, freeId }: Judged): Promise<Decision> {
  const block = (operation: Operation): Promise<Operation> =>
    change(ledger, operation, { note: "block_repeat", set: { repeatBlocked: true } });
  switch (decision.is) {
    case "done":
      return { is: "done", operation: await answerRepeat(ledger, call, decision.operation) };
    case "blocked":
      return { is: "blocked", operation: await block(decision.operation) };
    case "doubtful": {
      // Or a batch of held calls would add a line to each earlier one's history for each of its own.
      const latest = decision.earlier.at(-1);
      const earlier = await inOrder(decision.earlier, async (one) =>
        one.repeatBlocked && one !== latest ? one : block(one),
      );
      if (decision.operation) return { ...decision, earlier };
      const resembles = storedText(earlier.map(({ summary }) => summary).join("\n"), LONGEST_CALL);
      const operation = await create(ledger, prepare(ledger, call, write, freeId), { set: { resembles } });
      return { is: "doubtful", earlier, operation };
    }
    default:
      return decision;
  }
}

function answerRepeat(ledger: Locked, { scope, revision }: Call, operation: Operation): Promise<Operation> {
  return change(ledger, operation, { note: "answer_repeat", set: { seenBy: scope.pass, revision: revision?.before } });
}

function prepare({ host, now }: Locked, call: Call, write: Hashed, id: string): Operation {
  const { scope } = call;
  return {
    id,
    scope: scope.id,
    task: storedText(scope.task, LONGEST_LINE),
    intent: write.intent,
    target: storedText(write.target, LONGEST_LINE),
    ...describe(call, write),
    state: "prepared",
    host,
    createdAt: now(),
    updatedAt: now(),
    language: scope.language,
    occurrence: scope.occurrence?.id,
    callerKey: scope.callerKey && storedText(scope.callerKey, LONGEST_LINE),
    pass: scope.pass,
    attempts: 0,
    turn: 0,
    looks: 0,
  };
}

function describe(call: Call, write: Hashed) {
  const { payloadHash, onlyPossible, lookup } = write;
  const summary = storedText(write.summary, LONGEST_CALL);
  return { payloadHash, summary, onlyPossible, lookup, settleMs: call.settleMs(write) };
}

/** One after another, since they share a connection and may touch the same rows. */
async function inOrder<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
