import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Words } from "../../journal/causes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { isAtOrUnder } from "../../openclaw/same-path.ts";
import { PLUGIN_ID } from "../../openclaw/setup/plugin.ts";
import { asArray, asString } from "../../protocols/json.ts";
import { openclawCommand } from "../commands.ts";
import type { Finding } from "../finding.ts";
import { type Evidence, quote } from "./evidence.ts";
import { expandPath } from "./log.ts";

const FAILED = /^\[plugins\] (?<id>\S+) failed (?:during \w+|to load[\w ]*?) from (?<source>.+?): (?<error>.*)/s;
/** The gateway's own summary, which it repeats at each reload. */
const STILL_FAILED =
  /^\[plugins\] plugin failed during \w+: (?<error>.*) \(plugin=(?<id>[^,]+), source=(?<source>.+)\)$/s;
const MACHINE_AT_FAULT = /\b(ENOSPC|EACCES|EPERM|EROFS|EMFILE|ENOMEM|EBUSY|EIO|SQLITE_\w+)\b/;

export interface PluginFailure {
  id: string;
  source: string;
  error: string;
  at: number;
}

/** Plugins that threw at the last boot and are still switched on. `isCurrent`: their files have not changed since. */
export function pluginFailures(evidence: Evidence): (PluginFailure & { isCurrent: boolean })[] {
  const failures = new Map<string, PluginFailure>();
  for (const { at, subsystem, message } of evidence.log) {
    if (subsystem === "gateway/reload" && message.startsWith("config change detected")) {
      // It is loaded anew, and a failure is logged anew.
      for (const id of failures.keys()) if (message.includes(`plugins.entries.${id}.`)) failures.delete(id);
    }
    if (subsystem !== "plugins" && subsystem !== "gateway") continue;
    for (const id of loadedIn(message)) failures.delete(id);
    const found = (FAILED.exec(message) ?? STILL_FAILED.exec(message))?.groups as PluginFailure | undefined;
    // A repeat is no new attempt, so it says nothing of a file that was mended in between.
    if (found && (subsystem === "plugins" || !failures.has(found.id))) failures.set(found.id, { ...found, at });
  }
  return [...failures.values()]
    .filter(({ id, source }) => isSwitchedOn(evidence, id) && existsSync(source) && originOf(evidence, source))
    .map((failure) => ({ ...failure, isCurrent: changedAt(failure.source) <= failure.at }));
}

/** The plugins that the line which announces a boot names. */
export function loadedIn(message: string): string[] {
  return /^http server listening \(\d+ plugins?: ([^;)]*)/.exec(message)?.[1]?.split(", ") ?? [];
}

export function isSwitchedOn({ setting }: Evidence, id: string): boolean {
  const [allowed = [], denied = []] = ["allow", "deny"].map((list) => asArray(setting("plugins", list)));
  const isOff = [setting("plugins", "enabled"), setting("plugins", "entries", id, "enabled")].includes(false);
  return !isOff && !denied.includes(id) && (allowed.length === 0 || allowed.includes(id));
}

export function pluginFindings(evidence: Evidence): Finding[] {
  const failures = pluginFailures(evidence).filter(({ id, isCurrent }) => isCurrent && id !== PLUGIN_ID);
  return failures.map((failure) => {
    const { id, source, error } = failure;
    const command = `\`${openclawCommand(evidence.install)} plugins enable ${id}\``;
    return {
      case: "plugin-failed",
      category: "config",
      subject: id,
      detail: {
        en: `The plugin ${id} (${source}) failed to load: ${quote(error)}`,
        zh: `插件 ${id}（${source}）加载失败：${quote(error)}`,
      },
      advice: { en: `Update or repair it, then run ${command}.`, zh: `请更新或修复它，然后运行 ${command}。` },
      fixes: [
        {
          summary: { en: `Disable the plugin ${id}, keeping its settings`, zh: `停用插件 ${id}，保留其设置` },
          actions: [{ do: "config.set", path: ["plugins", "entries", id, "enabled"], value: false }],
          needsOwner: whyAsk(evidence, failure),
        },
      ],
    };
  });
}

/** Disabling loses nothing only where the plugin would fail again. */
function whyAsk(evidence: Evidence, { id, source, error, at }: PluginFailure): Words | undefined {
  if (originOf(evidence, source) === "bundled") {
    return {
      en: "It is part of OpenClaw, whose files may need reinstalling.",
      zh: "它是 OpenClaw 自带的插件，可能需要重装 OpenClaw。",
    };
  }
  const mayBeReconfigured =
    evidence.editedAt > at && evidence.setting("plugins", "entries", id, "config") !== undefined;
  return MACHINE_AT_FAULT.test(error) || mayBeReconfigured
    ? {
        en: "The cause may have passed, and it may load at the next start.",
        zh: "故障原因可能已消失，下次启动时它或许能正常加载。",
      }
    : undefined;
}

/** Nothing for a plugin that this install does not load: the default log is shared by all on the machine. */
function originOf({ install, openclaw, setting }: Evidence, source: string): "added" | "bundled" | undefined {
  if (openclaw && isAtOrUnder(openclaw.root, source)) return "bundled";
  const chosen = [...asArray(setting("plugins", "load", "paths")), setting("agents", "defaults", "workspace")];
  const folders = [
    install.stateDir,
    ...chosen.map(asString).flatMap((path) => (path ? expandPath(install, path) : [])),
  ];
  return folders.some((folder) => isAtOrUnder(folder, source)) ? "added" : undefined;
}

/** A mend may be in the file, in one beside it, or in the package above it. npm fakes a file's other time. */
function changedAt(source: string): number {
  const folder = dirname(source);
  const beside = (attempt(() => readdirSync(folder)) ?? []).filter((name) =>
    /\.[cm]?[jt]s$|^package\.json$|^node_modules$/.test(name),
  );
  const above = existsSync(join(folder, "package.json")) ? [] : ["../package.json", "../node_modules"];
  const files = [source, ...[...beside, ...above].map((name) => join(folder, name))];
  return Math.max(...files.map((file) => attempt(() => statSync(file).ctimeMs) ?? 0));
}
