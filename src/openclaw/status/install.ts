import { existsSync } from "node:fs";
import { UsageError } from "../../config/usage-error.ts";
import { ownerChats } from "../owner-chats.ts";
import { routesOfProvider } from "../route-url.ts";
import { providersOf, type Settings } from "../settings.ts";
import { isRelayService } from "../setup/local-service.ts";
import { planSetup, type SetupPlan, type Target } from "../setup/plan.ts";
import { PLUGIN_ID } from "../setup/plugin.ts";
import { type ProviderStatus, providerStatuses } from "./providers.ts";

export interface InstallStatus {
  configFile: string;
  state: "missing" | "unreadable" | "not_set_up" | "out_of_date" | "set_up";
  plugin: { setUp: boolean; reason?: string };
  providers: ProviderStatus[];
  /** Whether there is a chat to tell of review items. Absent if the config cannot be read. */
  hasOwnerChat?: boolean;
  /** The port and the ids of the routes that the config points at. */
  relayPort?: number;
  routeIds: string[];
  problems: string[];
}

export function installStatus(target: Target): InstallStatus {
  const { configFile } = target.install;
  const nothing = { configFile, plugin: { setUp: false }, providers: [], routeIds: [], problems: [] };
  if (!existsSync(configFile)) return { ...nothing, state: "missing" };
  try {
    return { configFile, ...describe(planSetup(target)) };
  } catch (error) {
    if (error instanceof UsageError) return { ...nothing, state: "unreadable", problems: [error.message] };
    throw error;
  }
}

function describe({ current, decisions, pending, pluginBarred }: SetupPlan): Omit<InstallStatus, "configFile"> {
  const routes = providersOf(current).flatMap(([, provider]) => routesOfProvider(provider));
  const isTouched = routes.length > 0 || current.plugins?.entries?.[PLUGIN_ID] !== undefined;
  const reason = pluginBarred ?? whyPluginIsOff(current);
  const problems = missingFiles(current).map((file) => `OpenClaw starts the relay with ${file}, which is gone.`);
  for (const decision of decisions) {
    if (decision.routed || routesOfProvider(current.models?.providers?.[decision.provider]).length === 0) continue;
    problems.push(`${decision.provider} is routed, but should now be direct: ${decision.reason}.`);
  }
  if (isTouched && pending)
    problems.push("Something has changed since setup. Run clawmend setup to see what, and to catch up.");
  return {
    state: !isTouched ? "not_set_up" : pending ? "out_of_date" : "set_up",
    plugin: reason ? { setUp: false, reason } : { setUp: true },
    providers: providerStatuses(decisions, current),
    hasOwnerChat: ownerChats(current).length > 0,
    relayPort: routes[0]?.port,
    routeIds: [...new Set(routes.map(({ id }) => id))],
    problems,
  };
}

function whyPluginIsOff({ plugins }: Settings): string | undefined {
  const entry = plugins?.entries?.[PLUGIN_ID];
  if (!entry) return "clawmend setup has not added it yet";
  if (entry.enabled === false) return `plugins.entries.${PLUGIN_ID}.enabled is false`;
  if (plugins?.allow?.length && !plugins.allow.includes(PLUGIN_ID)) return `plugins.allow does not list ${PLUGIN_ID}`;
  return undefined;
}

function missingFiles(settings: Settings): string[] {
  const services = providersOf(settings)
    .map(([, { localService }]) => localService)
    .filter(isRelayService);
  const files = services.flatMap(({ command, args }) => [command ?? [], args?.[0] ?? []].flat());
  return [...new Set(files)].filter((file) => !existsSync(file));
}
