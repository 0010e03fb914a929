import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { configPath, loadConfig } from "../../config/load.ts";
import { type Route, readRoutes } from "../../config/routes.ts";
import { readTextFile } from "../../config/text-file.ts";
import { UsageError } from "../../config/usage-error.ts";
import { attempt } from "../attempt.ts";
import { maskedDiff } from "../config/diff.ts";
import { type ConfigDocument, loadDocument } from "../config/document.ts";
import { applySettings, type Edit } from "../config/edit.ts";
import { changedFiles, type FileChange } from "../config/write.ts";
import { gatewayEnvironment } from "../environment.ts";
import type { Install } from "../install.ts";
import { findRelease } from "../release.ts";
import { type Decision, decideProviders } from "../routing/decide.ts";
import { readLogins } from "../routing/logins.ts";
import { toolSearchPins } from "../routing/pins.ts";
import { readSettings, type Settings } from "../settings.ts";
import { relayService, startScriptFiles } from "./local-service.ts";
import { ownBackupChanges } from "./own-backups.ts";
import {
  hardLinkedPluginFiles,
  PACKAGE_ROOT,
  pluginPathSettings,
  pluginSettings,
  whyPluginIsBarred,
} from "./plugin.ts";
import { readReceipt } from "./receipt.ts";
import { replaceRoutes } from "./route-table.ts";
import { takeBack } from "./take-back.ts";
import { VENDOR_PLUGIN_ID, vendorManifest } from "./vendor-manifest.ts";
import { wayBackFiles } from "./way-back.ts";
import { providerSettings, wantedRoutes } from "./wiring.ts";

export interface Target {
  home: string;
  install: Install;
  env: NodeJS.ProcessEnv;
  packageRoot?: string;
}

/** What goes into clawmend's own home. */
interface OwnFiles {
  routes: Route[];
  receipt: Edit[];
  newFiles: [path: string, text: string][];
}

/** Everything that `applyPlan` will write. Making a plan writes nothing. */
export interface Plan extends OwnFiles {
  files: FileChange[];
  diff: string;
  /** Whether applying it would change anything. */
  pending: boolean;
}

export interface SetupPlan extends Plan {
  port: number;
  decisions: Decision[];
  pluginBarred?: string;
  /** The config as it is now. */
  current: Settings;
  /** The config as it will be. */
  next: Settings;
  /** The same two, with every key. */
  configs: Record<"current" | "next", Record<string, unknown>>;
  /** OpenClaw's, if it can be told. */
  release?: string;
}

/** Plans from the user's own config, with any earlier setup taken back, so that every run is a first run. */
export function planSetup({ home, install, env, packageRoot = PACKAGE_ROOT }: Target): SetupPlan {
  const { port, retry } = loadConfig(home).relay;
  if (port === 0)
    throw new UsageError(`${configPath(home)}: relay.port: OpenClaw needs a fixed port, and 0 is not one`);
  const current = openDocument(install);
  const known = readRoutes(home);
  const own = takeBack(current, readReceipt(home, install), known, packageRoot);
  const settings = readSettings(own);
  const surroundings = {
    install,
    settings,
    env: gatewayEnvironment(install, settings.env, env),
    logins: readLogins(install, settings),
  };
  const decisions = decideProviders(surroundings, settings.plugins?.enabled === false);
  const routed = decisions.filter((decision) => decision.routed);
  const wanted = routed.flatMap((routing) => wantedRoutes(routing, settings, retry.hold));
  const { table, routes } = replaceRoutes(known, install.configFile, wanted);
  const manifest = vendorManifest(home, routes, port);

  const now = readSettings(current);
  const release = findRelease(home, env, current.data);
  const movesWholeProvider = routed.some(({ endpoints }) =>
    endpoints.some(({ path }) => typeof path.at(-1) === "string"),
  );
  const { document, edits } = applySettings(own, [
    ...routed.flatMap((routing) => {
      const service = relayService(home, port, packageRoot, now.models?.providers?.[routing.provider]?.localService);
      return providerSettings(routing, routes, port, service);
    }),
    ...(movesWholeProvider ? toolSearchPins(settings, release) : []),
    ...pluginSettings(settings, home, packageRoot),
    ...(manifest ? pluginPathSettings(settings, VENDOR_PLUGIN_ID, manifest.folder) : []),
  ]);
  const needed = [...(manifest?.files ?? []), ...(routed.length > 0 ? startScriptFiles(home, packageRoot) : [])];
  const newFiles = [
    ...needed.filter(([file, text]) => attempt(() => readTextFile(file)) !== text),
    ...hardLinkedPluginFiles(packageRoot),
  ];
  const wayBack = wayBackFiles(home, packageRoot);
  const plan = toPlan(current, document, known, { routes: table, receipt: edits, newFiles });
  return {
    ...plan,
    newFiles: [...wayBack, ...newFiles],
    // An older copy still undoes the setup that left it, so an upgrade of clawmend alone calls for no new one.
    pending: plan.pending || wayBack.some(([file]) => !existsSync(file)),
    port,
    decisions,
    pluginBarred: whyPluginIsBarred(settings),
    current: now,
    next: readSettings(document),
    configs: { current: current.data, next: document.data },
    release,
  };
}

export function planUninstall({ home, install, packageRoot = PACKAGE_ROOT }: Target): Plan {
  const current = openDocument(install);
  const known = readRoutes(home);
  const own = takeBack(current, readReceipt(home, install), known, packageRoot);
  const routes = replaceRoutes(known, install.configFile, []).table;
  return toPlan(current, own, known, { routes, receipt: [], newFiles: [] });
}

function openDocument({ configFile }: Install): ConfigDocument {
  if (existsSync(configFile)) return loadDocument(configFile);
  throw new UsageError(
    `No OpenClaw config is at ${configFile}. Run "openclaw onboard" first, or name the install with --profile, ` +
      "OPENCLAW_STATE_DIR or OPENCLAW_CONFIG_PATH.",
  );
}

function toPlan(current: ConfigDocument, next: ConfigDocument, known: Route[], ours: OwnFiles): Plan {
  // Where OpenClaw has only reordered our keys, the file is left as it is.
  const texts = isDeepStrictEqual(current.data, next.data) ? current.texts : next.texts;
  const edited = changedFiles(current.texts, texts);
  const files = [...edited, ...ownBackupChanges(edited.find(({ file }) => file === current.root))];
  const pending = files.length > 0 || ours.newFiles.length > 0 || !isDeepStrictEqual(known, ours.routes);
  return { ...ours, files, diff: maskedDiff(current.texts, texts), pending };
}
