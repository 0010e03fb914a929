import { join } from "node:path";
import { readTail } from "../../system/tail.ts";
import {
  type Account,
  type GatewayService,
  mustRun,
  OUTPUT_BYTES,
  type ServiceState,
  textOrNothing,
} from "./service.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
/** launchd does not start a job again that ended with it. */
const EX_CONFIG = 78;

export function launchdServices({ home, profile, env, run }: Account): GatewayService[] {
  const name = env.OPENCLAW_LAUNCHD_LABEL?.trim() || `ai.openclaw.${profile ?? "gateway"}`;
  const file = join(home, "Library/LaunchAgents", `${name}.plist`);
  const plist = textOrNothing(file);
  if (plist === undefined) return [];
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${name}`;
  const command = stringsAt(plist, "ProgramArguments");

  async function kickstart(...options: string[]): Promise<void> {
    // `openclaw gateway stop` unloads the job, and may disable it. Loading starts it.
    await run("launchctl", ["enable", target]);
    const isLoaded = (await run("launchctl", ["print", target])).code === 0;
    await mustRun(run, "launchctl", isLoaded ? ["kickstart", ...options, target] : ["bootstrap", domain, file]);
  }

  const service: GatewayService = {
    manager: "launchd",
    name,
    command,
    environment: environmentOf(plist, command),
    async state() {
      const { code, stdout, stderr } = await run("launchctl", ["print", target]);
      if (code === 0) return stateOf(stdout);
      const isUnloaded = /could not find service|no such process/i.test(stderr + stdout);
      return isUnloaded ? { state: "stopped" } : { state: "unknown", reason: stderr.trim() };
    },
    start: () => kickstart(),
    restart: () => kickstart("-k"),
    async recentOutput() {
      const files = new Set(["StandardOutPath", "StandardErrorPath"].flatMap((key) => stringsAt(plist, key)));
      return Array.from(files, (log) => readTail(log, OUTPUT_BYTES)).join("\n");
    },
  };
  return [service];
}

function stateOf(printed: string): ServiceState {
  // The job's own fields are indented once. Nested ones have the same names.
  const field = (name: string): string => new RegExp(`^\\t${name} = (.*)$`, "m").exec(printed)?.[1] ?? "";
  const pid = Number(field("pid"));
  if (pid > 0) return { state: "running", pid };
  const lastExit = Number.parseInt(field("last exit (?:code|status)"), 10);
  const exitCode = Number.isNaN(lastExit) ? undefined : lastExit;
  if (field("state").includes("spawn") && exitCode !== EX_CONFIG) return { state: "restarting", exitCode };
  return exitCode || field("last terminating signal") ? { state: "failed", exitCode } : { state: "stopped" };
}

/** OpenClaw keeps most variables out of the plist, in a file that a wrapper reads. */
function environmentOf(plist: string, command: string[]): Record<string, string> {
  const inline = stringsAt(plist, "EnvironmentVariables").flatMap((key, at, all) =>
    at % 2 ? [] : [[key, all[at + 1]]],
  );
  const file = command.find((word) => /\/service-env\/[^/]+\.env$/.test(word));
  const exports = ((file && textOrNothing(file)) ?? "").matchAll(/^export (\w+)='((?:'\\''|[^'])*)'/gm);
  const fromFile = Array.from(exports, ([, key, value = ""]) => [key, value.replaceAll("'\\''", "'")]);
  return Object.fromEntries([...inline, ...fromFile]);
}

/** The keys and strings of a value that is a string, or a flat array or dictionary. */
function stringsAt(plist: string, key: string): string[] {
  const value = new RegExp(`<key>${key}</key>\\s*(<(string|array|dict)>.*?</\\2>)`, "s").exec(plist)?.[1] ?? "";
  return Array.from(value.matchAll(/<(?:key|string)>([^<]*)<|<string\/>/g), ([, text = ""]) =>
    text.replace(/&(\w+);/g, (whole, name) => ENTITIES[name] ?? whole),
  );
}
