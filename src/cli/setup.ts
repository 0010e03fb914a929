import { readRoutes } from "../config/routes.ts";
import { planSetup } from "../openclaw/setup/plan.ts";
import { PACKAGE_ROOT } from "../openclaw/setup/plugin.ts";
import { providerStatuses } from "../openclaw/status/providers.ts";
import { probeRelay } from "../openclaw/status/relay.ts";
import { confirmPlan, findTarget, NOT_APPLIED, type PlanOptions } from "./confirm-plan.ts";
import { providerLines } from "./provider-lines.ts";

export async function setup(options: PlanOptions): Promise<void> {
  const target = findTarget(options.profile);
  const plan = planSetup(target);
  const providers = providerStatuses(plan.decisions, plan.next);
  const isRouted = providers.some((provider) => provider.protected);
  if (isRouted) await assertPortIsOurs(plan.port, target.home);

  const warnings = [
    plan.pluginBarred &&
      `The plugin stays off, since ${plan.pluginBarred}. Without it, cron skips jobs until a turn has started the relay.`,
    /[\\/]_npx[\\/]/.test(PACKAGE_ROOT) &&
      "This clawmend runs from npx's cache, which npm may clear. Install it with npm install -g, and run setup again.",
  ].filter((warning) => typeof warning === "string");
  const outcome = await confirmPlan(target, plan, options, ["Providers", ...providerLines(providers), ...warnings]);
  if (options.json) return console.log(JSON.stringify({ ...outcome, providers, warnings }, null, 2));

  const applied = [
    isRouted
      ? "Set up. The gateway starts the relay, and starts it again if it stops."
      : "No provider could be routed, so no turn is protected.",
    ...(outcome.backup ? [`The config as it was is in ${outcome.backup}.`] : []),
    "A running gateway picks this up by itself, unless gateway.reload is off. Prove it with clawmend drill.",
  ].join("\n");
  console.log({ ...NOT_APPLIED, applied, unchanged: "Already set up. Nothing was changed." }[outcome.result]);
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
