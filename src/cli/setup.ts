import { join } from "node:path";
import type { Ward } from "../healer/patient.ts";
import { watchService } from "../healer/watch/service/service.ts";
import { assertFitsRelease } from "../openclaw/setup/fits-release.ts";
import { planSetup } from "../openclaw/setup/plan.ts";
import { assertPortIsOurs } from "../openclaw/setup/port.ts";
import { warningsOf } from "../openclaw/setup/warnings.ts";
import { UNINSTALL_SCRIPT } from "../openclaw/setup/way-back.ts";
import { providerStatuses } from "../openclaw/status/providers.ts";
import { findDatabase, rememberedDatabase, URL_VARIABLE } from "../store/location.ts";
import { rememberChosenDatabase } from "../store/one-ledger.ts";
import { commandLine } from "../system/command-line.ts";
import { agrees } from "./ask.ts";
import { confirmPlan, NOT_APPLIED, type Outcome, type PlanOptions } from "./confirm-plan.ts";
import { print } from "./print.ts";
import { providerLines } from "./provider-lines.ts";
import { askForAgent, chooseAgent, isNewChoice, parseChoice } from "./setup-agent.ts";
import {
  installGatewayService,
  installWatchService,
  planServices,
  type ServicePlan,
  type ServiceResult,
} from "./setup-services.ts";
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

  const warnings = warningsOf(plan);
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
  if (!(outcome.result in NOT_APPLIED)) {
    const mayAsk = !options.yes && !options.json && process.stdin.isTTY;
    const agent = givenAgent ?? (mayAsk ? await askForAgent(target) : undefined);
    if (isNewChoice(target, agent)) notes.push(chooseAgent(target, agent));
    installed.push(...(await installServices(target, services, options)));
  }
  if (installed.some(({ ok }) => !ok)) process.exitCode = 1;
  print(options, { ...outcome, database, providers, warnings, services: installed, notes }, () => [
    ...outcomeLines(outcome, isRouted, target.home),
    ...(outcome.result in NOT_APPLIED ? [] : [...installed.map(({ text }) => text), ...notes]),
  ]);
}

async function installServices(ward: Ward, plan: ServicePlan, { yes }: PlanOptions): Promise<ServiceResult[]> {
  const wantsGateway = plan.offersGateway && (yes || (await agrees("Install OpenClaw's own service?")));
  const gateway = wantsGateway ? await installGatewayService(ward) : undefined;
  // A new service of OpenClaw's has yet to be hooked.
  const watch = plan.watch ?? (gateway?.ok ? watchService(ward) : undefined);
  return [gateway, watch && (await installWatchService(watch))].filter((result) => result !== undefined);
}

function outcomeLines({ result, backup }: Outcome, isRouted: boolean, home: string): string[] {
  if (result === "unchanged") return ["Already set up. Nothing was changed."];
  if (result !== "applied") return [NOT_APPLIED[result]];
  const withoutPackage = commandLine(["node", join(home, UNINSTALL_SCRIPT)]);
  return [
    isRouted
      ? "Set up. The gateway starts the relay, and starts it again if it stops."
      : "No provider could be routed, so no turn is protected.",
    ...(backup ? [`The config as it was is in ${backup}.`] : []),
    `To take it back, run clawmend uninstall, or without the package: ${withoutPackage}`,
    "A running gateway picks this up by itself, unless gateway.reload is off. Prove it with clawmend drill.",
  ];
}

/** The name, without its password, of a database that only this shell knows of so far. */
function newDatabase(home: string): string | undefined {
  const chosen = findDatabase(home);
  return chosen?.source === URL_VARIABLE && chosen.url !== rememberedDatabase(home)?.url ? chosen.name : undefined;
}
