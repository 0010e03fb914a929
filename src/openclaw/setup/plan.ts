import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { configPath, loadConfig } from "../../config/load.ts";
import { type Route, readRoutes, routeBaseUrl } from "../../config/routes.ts";
import { UsageError } from "../../config/usage-error.ts";
import { maskedDiff } from "../config/diff.ts";
import { type ConfigDocument, loadDocument } from "../config/document.ts";
import { applySettings, type Edit, type Setting } from "../config/edit.ts";
import { changedFiles, type FileChange } from "../config/write.ts";
import type { Install } from "../install.ts";
import { modelChains, modelIdsOf } from "../model-refs.ts";
import { type Decision, decideProviders } from "../routing/decide.ts";
import { providerPath, readSettings } from "../settings.ts";
import { relayService } from "./local-service.ts";
import { PACKAGE_ROOT, pluginSettings, whyPluginIsBarred } from "./plugin.ts";
import { readReceipt } from "./receipt.ts";
import { replaceRoutes } from "./route-table.ts";
import { takeBack } from "./take-back.ts";

/** Time for the reply itself, once the longest hold is over. */
const REPLY_SECONDS = 48 * 60;

export interface Target {
  home: string;
  install: Install;
  env: NodeJS.ProcessEnv;
  packageRoot?: string;
}

/** Everything that `applyPlan` will write. Making a plan writes nothing. */
export interface Plan {
  files: FileChange[];
  diff: string;
  routes: Route[];
  receipt: Edit[];
  /** Whether applying it would change anything. */
  pending: boolean;
}

export interface SetupPlan extends Plan {
  decisions: Decision[];
  pluginBarred?: string;
}

/** Plans from the user's own config, with any earlier setup taken back, so that every run is a first run. */
export function planSetup({ home, install, packageRoot = PACKAGE_ROOT }: Target): SetupPlan {
  const { port, retry } = loadConfig(home).relay;
  if (port === 0)
    throw new UsageError(`${configPath(home)}: relay.port: OpenClaw needs a fixed port, and 0 is not one`);
  const current = openDocument(install);
  const known = readRoutes(home);
  const own = takeBack(current, readReceipt(home, install), known, packageRoot);
  const settings = readSettings(own);
  const decisions = decideProviders(settings);
  const routed = decisions.filter((decision) => decision.routed);
  const withFallback = modelChains(settings).flatMap((chain) => chain.slice(0, -1));

  const wanted = routed.map(({ provider, upstream }) => {
    const ownSeconds = settings.models?.providers?.[provider]?.timeoutSeconds;
    const timeoutSeconds = Math.ceil(retry.hold / 1000 + Math.max(REPLY_SECONDS, ownSeconds ?? 0));
    const patience = ownSeconds === undefined ? {} : { patienceMs: ownSeconds * 1000 };
    return { provider, upstream, timeoutSeconds, ...patience, modelsWithFallback: modelIdsOf(provider, withFallback) };
  });
  const { table, routes } = replaceRoutes(known, install.configFile, wanted);

  const earlier = readSettings(current).models?.providers;
  const providerSettings = routes.flatMap((route): Setting[] => {
    const at = providerPath(route.provider);
    const service = relayService(home, port, packageRoot, earlier?.[route.provider]?.localService);
    return [
      { path: [...at, "localService"], value: service },
      { path: [...at, "timeoutSeconds"], value: route.timeoutSeconds },
      { path: [...at, "baseUrl"], value: routeBaseUrl(route, port) },
    ];
  });
  const pins = routed.flatMap((decision) => decision.pins);
  const { document, edits } = applySettings(own, [
    ...pins,
    ...providerSettings,
    ...pluginSettings(settings, home, packageRoot),
  ]);
  const plan = toPlan(current, document, known, table, edits);
  return { ...plan, decisions, pluginBarred: whyPluginIsBarred(settings) };
}

export function planUninstall({ home, install, packageRoot = PACKAGE_ROOT }: Target): Plan {
  const current = openDocument(install);
  const known = readRoutes(home);
  const own = takeBack(current, readReceipt(home, install), known, packageRoot);
  return toPlan(current, own, known, replaceRoutes(known, install.configFile, []).table, []);
}

function openDocument({ configFile }: Install): ConfigDocument {
  if (existsSync(configFile)) return loadDocument(configFile);
  throw new UsageError(
    `No OpenClaw config is at ${configFile}. Run "openclaw onboard" first, or name the install with --profile, ` +
      "OPENCLAW_STATE_DIR or OPENCLAW_CONFIG_PATH.",
  );
}

function toPlan(current: ConfigDocument, next: ConfigDocument, known: Route[], routes: Route[], receipt: Edit[]): Plan {
  // Where OpenClaw has only reordered our keys, the file is left as it is.
  const texts = isDeepStrictEqual(current.data, next.data) ? current.texts : next.texts;
  const files = changedFiles(current.texts, texts);
  const pending = files.length > 0 || !isDeepStrictEqual(known, routes);
  return { files, diff: maskedDiff(current.texts, texts), routes, receipt, pending };
}
