import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { readJournal, type StoredEvent } from "../journal/read.ts";
import { type CommandResult, runOpenClaw } from "../openclaw/command.ts";
import { findSetUpInstall, type SetUpInstall } from "../openclaw/set-up-install.ts";
import { startDiversion } from "../relay/diversion.ts";
import { openStore } from "../store/store.ts";
import { hostOf, nowOf } from "../store/vantage.ts";
import { commandLine } from "../system/command-line.ts";
import { inOrder, startProvider } from "./provider.ts";
import { type DrillResult, demand, firedIn } from "./result.ts";

const TIME_LIMIT_MS = 120_000;
/** The relay writes its journal in batches. */
const JOURNAL_DELAY_MS = 400;

/** Nothing, if no OpenClaw is set up. */
export async function drillGateway(home: string, profile: string | undefined): Promise<DrillResult | undefined> {
  try {
    const install = findSetUpInstall(profile);
    return install && { name: "gateway", passed: true, ...(await askThroughFault(home, install)) };
  } catch (error) {
    return { name: "gateway", passed: false, fired: [], problem: (error as Error).message };
  }
}

/**
 * Has the running gateway ask its own model for one completion, with no session and no tools. The relay knows the
 * request by its marker and sends it, alone, to a provider that fails once. Only that provider knows the answer.
 */
async function askThroughFault(
  home: string,
  install: SetUpInstall,
): Promise<Pick<DrillResult, "fired" | "recoveryMs">> {
  const [marker, answer] = [`clawmend-drill-${randomUUID()}`, `drilled-${randomUUID()}`];
  const [model = ""] = install.routedModels;
  await using provider = await startProvider(inOrder("reset", { text: answer }));
  const since = Date.now();
  using _diversion = startDiversion(home, { marker, port: provider.port, expiresAt: since + TIME_LIMIT_MS });

  const prompt = `This is a connection test (${marker}). Reply with the word OK.`;
  const command = ["infer", "model", "run", "--gateway", "--model", model, "--prompt"];
  const result = await runOpenClaw(install, [...command, prompt], TIME_LIMIT_MS);
  const [first, second] = provider.exchanges;
  demand(first && second && result.ok && result.stdout.includes(answer), problemOf(result, command));
  return { fired: firedIn(await drillEventsSince(home, since).catch(() => [])), recoveryMs: second.at - first.at };
}

/** OpenClaw's own output is not repeated, since it may quote the config. */
function problemOf(result: CommandResult, command: string[]): string {
  if (result.ok)
    return "the gateway answered without the relay: run `openclaw gateway restart`, and see `clawmend status`";
  if (result.reason === "not_found") return "the `openclaw` command is not on the PATH";
  return `the gateway gave no answer. Is it running? To see its error: ${commandLine(["openclaw", ...command, "hello"])}`;
}

async function drillEventsSince(home: string, since: number): Promise<StoredEvent[]> {
  await sleep(JOURNAL_DELAY_MS);
  await using store = await openStore(home);
  const events = await readJournal(store, { part: "drill", since: since + nowOf(store) - Date.now(), limit: 1000 });
  return events.filter(({ host = null }) => host === hostOf(store));
}
