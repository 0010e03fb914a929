import { findHome } from "../config/home.ts";
import { UsageError } from "../config/usage-error.ts";
import { LOOKS_AT_ONCE, lookWith } from "../effects/background.ts";
import type { Ledger } from "../effects/ledger.ts";
import type { Operation, StoredResult } from "../effects/operation.ts";
import { reconcile } from "../effects/reconcile.ts";
import { findOperation, type Resolution, resolve } from "../effects/resolve.ts";
import { countOperations, readNewest, readResult } from "../effects/rows.ts";
import { type State, UNSETTLED } from "../effects/states.ts";
import { viewOf } from "../effects/view.ts";
import { readEvents } from "../journal/read.ts";
import { requireOwner } from "../review/decider.ts";
import { readItem } from "../review/queue.ts";
import { nameOfHost } from "../store/hosts.ts";
import { isShared } from "../store/vantage.ts";
import { detailLines, findingLine, type Output, tableLines } from "./effect-lines.ts";
import { ledgerToChange, ledgerToList, ledgerToShow } from "./open-ledger.ts";
import { type JsonOption, print, printNote } from "./print.ts";

const ALL = Number.MAX_SAFE_INTEGER;
/** As for `clawmend run`. */
const EXIT_UNSETTLED = 75;

export async function listEffects(options: JsonOption & { state?: State | "unsettled"; limit: number }): Promise<void> {
  await using ledger = await ledgerToList();
  if (!ledger) return print(options, [], () => []);
  const { state, limit } = options;
  const states = state === "unsettled" ? UNSETTLED : state && [state];
  const views = (await readNewest(ledger.store, states, limit)).map(viewOf);
  print(options, views, () => (views.length > 0 ? tableLines(views) : ["The ledger has no such operations."]));

  const unsettled = UNSETTLED.filter((one) => states?.includes(one) ?? true);
  if (views.length < limit || unsettled.length === 0) return;
  const total = await countOperations(ledger.store, unsettled);
  const hidden = total - views.filter((view) => unsettled.includes(view.state)).length;
  const note = `Not shown: ${hidden} older and unsettled. See clawmend effects list --state ${state ?? "unsettled"} -n ${total}`;
  if (hidden > 0) printNote(options, note);
}

export async function showEffect(name: string, options: JsonOption): Promise<void> {
  await using ledger = await ledgerToShow();
  const { store } = ledger;
  const operation = await findOperation(store, name);
  const result = await readResult(store, operation.id);
  const details = {
    ...viewOf(operation),
    host: isShared(store) ? await nameOfHost(store, operation.host) : null,
    resembles: operation.resembles ?? null,
    output: result ? outputOf(result) : null,
    review: (operation.review && (await readItem(store, operation.review.id))) ?? null,
    history: await readEvents(store, { run: operation.id, exact: true, limit: ALL }),
  };
  print(options, details, () => detailLines(details));
}

export async function checkEffects(name: string | undefined, options: JsonOption): Promise<void> {
  await using ledger = name === undefined ? await ledgerToList() : await ledgerToChange();
  if (!ledger) return print(options, [], () => []);
  const { store } = ledger;
  const sought =
    name === undefined ? await readNewest(store, ["unknown", "reconciling"], ALL) : [await findOperation(store, name)];
  const checked = await lookUpAll(ledger, sought);
  print(options, name === undefined ? checked.map(viewOf) : checked.map(viewOf)[0], () =>
    checked.length > 0 ? checked.map((operation) => findingLine(operation, ledger.host)) : ["No operation is unknown."],
  );
  if (checked.some(({ state }) => UNSETTLED.includes(state))) process.exitCode = EXIT_UNSETTLED;
}

export async function resolveEffect(
  name: string,
  is: Resolution["is"],
  options: JsonOption & { receipt?: string; hostGone?: boolean },
): Promise<void> {
  const { receipt, hostGone } = options;
  if (is === "absent" && receipt !== undefined) throw new UsageError("--receipt goes with `confirmed` only.");
  if (is === "confirmed" && hostGone) throw new UsageError("--host-gone goes with `absent` only.");
  const by = requireOwner();
  await using ledger = await ledgerToChange();
  const { id } = await findOperation(ledger.store, name);
  const askedAt = ledger.now() - performance.now();
  const operation = await resolve(ledger, id, { is, receipt, hostGone, askedAt }, by);
  print(options, viewOf(operation), () => [findingLine(operation, ledger.host)]);
}

async function lookUpAll(ledger: Ledger, operations: readonly Operation[]): Promise<Operation[]> {
  // The config's parsers are slow to load, and no other command here needs them.
  const { effects } = (await import("../config/load.ts")).loadConfig(findHome());
  const look = lookWith(() => effects);
  const checked = [...operations];
  const queue = operations.entries();
  const work = async (): Promise<void> => {
    for (const [place, operation] of queue)
      checked[place] = (await reconcile(ledger, operation.id, { look })) ?? operation;
  };
  await Promise.all(Array.from({ length: LOOKS_AT_ONCE }, work));
  return checked;
}

function outputOf({ text, stderr = "", encoding, truncated = false }: StoredResult): Output {
  const decoded = (stored: string): string => Buffer.from(stored, encoding).toString();
  return { text: decoded(text), stderr: decoded(stderr), truncated };
}
