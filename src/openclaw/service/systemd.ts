import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { commandLine } from "../../system/command-line.ts";
import { attempt } from "../attempt.ts";
import { type Account, type GatewayService, mustRun, type ServiceState, textOrNothing } from "./service.ts";

const SYSTEM_FOLDERS = ["/etc/systemd/system", "/usr/lib/systemd/system", "/lib/systemd/system"];
const PROPERTIES =
  "--property=LoadState,ActiveState,SubState,Result,MainPID,ExecMainCode,ExecMainStatus,ExecMainExitTimestampMonotonic";
/** `ExecMainCode` where `ExecMainStatus` is an exit code, and no signal. */
const EXITED = "1";

/** The user's unit, then the system's. */
export function systemdServices(account: Account, systemFolders: string[] = SYSTEM_FOLDERS): GatewayService[] {
  const { home, profile, env } = account;
  const base = env.OPENCLAW_SYSTEMD_UNIT?.trim() || `openclaw-gateway${profile ? `-${profile}` : ""}`;
  const name = base.endsWith(".service") ? base : `${base}.service`;
  const system = systemFolders.find((folder) => existsSync(join(folder, name)));
  const user = readUnit(name, [join(home, ".config/systemd/user")], home);
  const shared = system && readUnit(name, [...new Set([system, ...systemFolders.slice(0, 1)])]);
  return [
    user ? control(account, name, "--user", user) : [],
    shared ? control(account, name, "--system", shared) : [],
  ].flat();
}

/** Under cron, `su` or a bare ssh command, systemctl is not told where the user's manager is. */
export function withUserBus(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return process.platform === "linux" ? { XDG_RUNTIME_DIR: `/run/user/${process.getuid?.()}`, ...env } : env;
}

type Definition = Pick<GatewayService, "command" | "environment">;

function control({ run }: Account, name: string, scope: "--user" | "--system", unit: Definition): GatewayService {
  async function order(verb: string): Promise<void> {
    // A unit that has hit its start limit refuses every start until this.
    await run("systemctl", [scope, "--no-ask-password", "reset-failed", name]);
    await mustRun(run, "systemctl", [scope, "--no-ask-password", "--no-block", verb, name]).catch((error) => {
      if (scope === "--system") error.message += ` Run: ${commandLine(["sudo", "systemctl", "restart", name])}`;
      throw error;
    });
  }
  return {
    manager: "systemd",
    name,
    ...unit,
    async state() {
      const { code, stdout, stderr } = await run("systemctl", [scope, "show", PROPERTIES, name]);
      return code === 0 ? stateOf(parseEnv(stdout)) : { state: "unknown", reason: stderr.trim() };
    },
    start: () => order("start"),
    restart: () => order("restart"),
    async recentOutput() {
      const unitOption = `${scope === "--user" ? "--user-unit" : "--unit"}=${name}`;
      return (await run("journalctl", [unitOption, "--lines=80", "--output=cat", "--no-pager", "--quiet"])).stdout;
    },
  };
}

function stateOf(unit: NodeJS.Dict<string>): ServiceState {
  const { LoadState, ActiveState, SubState, Result } = unit;
  const exitCode = unit.ExecMainCode === EXITED ? Number(unit.ExecMainStatus) : undefined;
  if (SubState?.startsWith("auto-restart")) return { state: "restarting", exitCode };
  if (ActiveState === "active" || ActiveState === "activating" || ActiveState === "reloading") {
    return { state: "running", pid: Number(unit.MainPID) || undefined };
  }
  if (LoadState === "not-found") return { state: "unknown", reason: "systemd has not loaded the unit" };
  // A timeout is a stop that had to be forced.
  if (ActiveState === "failed" && Result !== "timeout") {
    const agoMs = Number(process.hrtime.bigint()) / 1e6 - Number(unit.ExecMainExitTimestampMonotonic) / 1e3;
    return { state: "failed", exitCode, endedAt: Date.now() - agoMs || undefined };
  }
  // What a dead gateway left is cleared away before systemd says what it will do next.
  return ActiveState === "deactivating" && Result !== "success" && Result !== "timeout"
    ? { state: "restarting", exitCode }
    : { state: "stopped" };
}

/** The unit is in the first folder, and its drop-ins in any. */
function readUnit(name: string, folders: string[], userHome?: string): Definition | undefined {
  const main = textOrNothing(join(folders[0] as string, name));
  if (main === undefined) return undefined;
  const dropIns = folders.flatMap((folder) =>
    (attempt(() => readdirSync(join(folder, `${name}.d`))) ?? [])
      .filter((file) => file.endsWith(".conf"))
      .map((file) => textOrNothing(join(folder, `${name}.d`, file))),
  );
  const text = [main, ...dropIns].join("\n").replace(/\\\r?\n/g, " ");
  function values(key: string): string[] {
    const all = Array.from(text.matchAll(new RegExp(`^[ \\t]*${key}[ \\t]*=(.*)$`, "gm")), ([, it = ""]) => it.trim());
    // An empty value clears those before it.
    return all.slice(all.lastIndexOf("") + 1);
  }
  const HOME = userHome ?? homeOf(values("User").at(-1) ?? "root");
  const expand = (value: string): string => value.replace(/%([h%])/g, (_, letter) => (letter === "h" ? HOME : "%"));
  const inline = values("Environment")
    .flatMap((value) => wordsOf(expand(value)))
    .map((pair) => pair.split(/=(.*)/s, 2));
  const files = values("EnvironmentFile").map((value) => expand(value).replace(/^-?"?|"$/g, ""));
  const fromFiles = files.map((file) => parseEnv(textOrNothing(file) ?? ""));
  return {
    command: wordsOf(expand(values("ExecStart").at(-1) ?? "")),
    environment: Object.assign({ HOME }, Object.fromEntries(inline), ...fromFiles),
  };
}

function wordsOf(line: string): string[] {
  const words = line.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, (_, double, single) => double?.replace(/\\(.)/g, "$1") ?? single),
  );
}

function homeOf(user: string): string {
  const accounts = (textOrNothing("/etc/passwd") ?? "").split("\n").map((line) => line.split(":"));
  return accounts.find(([name, , uid]) => name === user || uid === user)?.[5] ?? `/home/${user}`;
}
