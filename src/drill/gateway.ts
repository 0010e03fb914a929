import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { readJournal } from "../journal/read.ts";
import { startDiversion } from "../relay/diversion.ts";
import { openStore } from "../store/store.ts";
import { inOrder, startProvider } from "./provider.ts";
import { type DrillResult, firedIn } from "./result.ts";

/** Runs the user's `openclaw` command, and gives back whether it succeeded and all that it printed. */
export type RunOpenClaw = (args: string[], timeoutMs: number) => Promise<{ ok: boolean; output: string }>;

const TIME_LIMIT_MS = 120_000;
/** The relay writes its journal in batches. */
const JOURNAL_DELAY_MS = 400;

/**
 * Has the running gateway ask its own model for one completion, with no session and no tools. The relay knows the
 * request by its marker and sends it, alone, to a provider that fails once. Only that provider knows the answer.
 */
export async function drillGateway(home: string, openclaw: RunOpenClaw): Promise<DrillResult> {
  const [marker, answer] = [`clawmend-drill-${randomUUID()}`, `drilled-${randomUUID()}`];
  const provider = await startProvider(inOrder("reset", { text: answer }));
  const since = Date.now();
  using _ = startDiversion(home, { marker, port: provider.port, expiresAt: since + TIME_LIMIT_MS });
  const prompt = `This is a connection test (${marker}). Reply with the word OK.`;
  const { ok, output } = await openclaw(
    ["infer", "model", "run", "--gateway", "--prompt", prompt],
    TIME_LIMIT_MS,
  ).finally(provider.stop);

  const [first, second] = provider.exchanges;
  if (!first || !second || !output.includes(answer)) {
    const lastLine = output.trim().split("\n").at(-1);
    const problem =
      ok && !first
        ? "the gateway's model answered without the relay; see `clawmend status`, and restart the gateway after setup"
        : `the gateway gave no answer; is it running? openclaw said: ${lastLine}`;
    return { name: "gateway", passed: false, fired: [], problem };
  }
  const events = await eventsOfDrill(home, since).catch(() => []);
  const fired = firedIn(events.filter(({ model }) => model.endsWith(`/${first.model}`)));
  return { name: "gateway", passed: true, fired, recoveryMs: second.at - first.at };
}

async function eventsOfDrill(home: string, since: number) {
  await sleep(JOURNAL_DELAY_MS);
  await using store = await openStore(home);
  return (await readJournal(store, { since, limit: 1000 })).filter(({ part }) => part === "drill");
}
