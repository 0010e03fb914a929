import { join } from "node:path";
import { readRoutes } from "../config/routes.ts";
import { watchService } from "../healer/watch/service/service.ts";
import { assertFitsRelease, releaseWarning } from "../openclaw/setup/fits-release.ts";
import { planSetup } from "../openclaw/setup/plan.ts";
import { PACKAGE_ROOT } from "../openclaw/setup/plugin.ts";
import { UNINSTALL_SCRIPT } from "../openclaw/setup/way-back.ts";
import { providerStatuses } from "../openclaw/status/providers.ts";
import { probeRelay } from "../openclaw/status/relay.ts";
import { findDatabase, rememberedDatabase, URL_VARIABLE } from "../store/location.ts";
import { rememberChosenDatabase } from "../store/one-ledger.ts";
import { agrees } from "./ask.ts";
import { confirmPlan, NOT_APPLIED, type PlanOptions } from "./confirm-plan.ts";
import { providerLines } from "./provider-lines.ts";
import { askForAgent, chooseAgent, isNewChoice, parseChoice } from "./setup-agent.ts";
import { installGatewayService, installWatchService, planServices, type ServiceResult } from "./setup-services.ts";
import { findWard } from "./ward.ts";

export interface SetupOptions extends PlanOptions {
  service: boolean;
  codingAgent?: string;
}

export async function setup(options: SetupOptions): Promise<void> {
  const givenAgent = parseChoice(options.codingAgent);
  const target = findWard(options.profile);
  const plan = planSetup(target);
  await assertFitsRelease(target, plan);
  const providers = providerStatuses(plan.decisions, plan.next);
  const isRouted = providers.some((provider) => provider.protected);
  if (isRouted) await assertPortIsOurs(plan.port, target.home);

  const warnings = [
    releaseWarning(plan.release),
    plan.pluginBarred &&
      `The plugin stays off, since ${plan.pluginBarred}. Without it, cron skips jobs until a turn has started the relay.`,
    /[\\/]_npx[\\/]/.test(PACKAGE_ROOT) &&
      "This clawmend runs from npx's cache, which npm may clear. Install it with npm install -g, and run setup again.",
  ].filter((warning) => typeof warning === "string");
  const services = await planServices(target, options.service);
  const database = newDatabase(target.home);
  const changes = [
    ...(database ? [`The relay, the plugin and the watchdog will use ${database}, as ${URL_VARIABLE} says.`] : []),
    ...services.changes,
    ...(isNewChoice(target, givenAgent) ? [`The coding agent will be ${givenAgent}.`] : []),
  ];
  const summary = [
    "Providers",
    ...providerLines(providers),
    ...warnings,
    ...(changes.length > 0 ? ["", ...changes] : []),
  ];
  const pending = plan.pending || changes.length > 0;
  // Before the config changes, since a running gateway then loads the plugin, which opens the store.
  const outcome = await confirmPlan(target, { ...plan, pending }, options, summary, () =>
    rememberChosenDatabase(target.home),
  );

  const installed: ServiceResult[] = [];
  const notes = [...services.advice];
  if (outcome.result === "applied" || outcome.result === "unchanged") {
    const mayAsk = !options.yes && !options.json && process.stdin.isTTY;
    const agent = givenAgent ?? (mayAsk ? await askForAgent(target) : undefined);
    if (isNewChoice(target, agent)) notes.push(chooseAgent(target, agent));
    if (services.offersGateway && (options.yes || (await agrees("Install OpenClaw's own service?")))) {
      installed.push(await installGatewayService(target));
    }
    // A new service of OpenClaw's has yet to be hooked.
    const watch = services.watch ?? (installed[0]?.ok ? watchService(target) : undefined);
    if (watch) installed.push(await installWatchService(watch));
  }
  if (installed.some(({ ok }) => !ok)) process.exitCode = 1;
  if (options.json) {
    return console.log(
      JSON.stringify({ ...outcome, database, providers, warnings, services: installed, notes }, null, 2),
    );
  }

  const applied = [
    isRouted
      ? "Set up. The gateway starts the relay, and starts it again if it stops."
      : "No provider could be routed, so no turn is protected.",
    ...(outcome.backup ? [`The config as it was is in ${outcome.backup}.`] : []),
    `To take it back, run clawmend uninstall, or without the package: node ${join(target.home, UNINSTALL_SCRIPT)}`,
    "A running gateway picks this up by itself, unless gateway.reload is off. Prove it with clawmend drill.",
  ].join("\n");
  console.log({ ...NOT_APPLIED, applied, unchanged: "Already set up. Nothing was changed." }[outcome.result]);
  if (outcome.result in NOT_APPLIED) return;
  for (const line of [...installed.map(({ text }) => text), ...notes]) console.log(line);
}

/** The name, without its password, of a database that only this shell knows of so far. */
function newDatabase(home: string): string | undefined {
  const chosen = findDatabase(home);
  return chosen?.source === URL_VARIABLE && chosen.url !== rememberedDatabase(home)?.url ? chosen.name : undefined;
}

/** OpenClaw would send its keys to whatever listens on the port. */
async function assertPortIsOurs(port: number, home: string): Promise<void> {
  const relay = await probeRelay(port);
  const known = readRoutes(home).map(({ id }) => id);
  const isAnotherHome = relay.state === "running" && relay.routes.toSorted().join() !== known.toSorted().join();
  if (relay.state !== "port_taken" && !isAnotherHome) return;
  throw new Error(
    `Port ${port} is taken by ${isAnotherHome ? "a relay with another CLAWMEND_HOME" : "another program"}. Nothing was changed. ` +
      "Choose a free port with: clawmend config set relay.port NUMBER",
  );
}
