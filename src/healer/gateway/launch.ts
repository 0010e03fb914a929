import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { identify, isAlive, type ProcessId } from "../../system/processes.ts";
import { Refusal } from "../../system/refusal.ts";
import type { Patient, Ward } from "../patient.ts";
import { installId } from "../watch/folder.ts";

/** These would tell the gateway that a manager restarts it, or that it is an agent's shell command. */
const NOT_INHERITED =
  /^(INVOCATION_ID|SYSTEMD_EXEC_PID|JOURNAL_STREAM|pm_id|SUPERVISOR_ENABLED|LAUNCH_JOB_\w+|XPC_SERVICE_NAME|OPENCLAW_(SHELL|SUBAGENT_EXEC|SERVICE_(MARKER|KIND)|GATEWAY_SERVICE_PID|SYSTEMD_UNIT|LAUNCHD_LABEL|WINDOWS_TASK_NAME))$/;
/**
 * After a failed start OpenClaw sets its own repair agent to work, on the user's tokens, unless it seems to run under a
 * coding agent. Nothing else in it reads this variable, whereas its other two switches change much more.
 */
const NO_REPAIR_AGENT = { CODEX_THREAD_ID: "clawmend" };

/** A start that clawmend made. After a re-exec the gateway is a child of `process`. */
export interface Launch {
  process: ProcessId;
  at: number;
}

export function outputFile(ward: Ward): string {
  return join(folderOf(ward), "output.log");
}

export function lastLaunch(ward: Ward): (Launch & { isAlive: boolean }) | undefined {
  return attempt(() => {
    const launch: Launch = JSON.parse(readFileSync(join(folderOf(ward), "launch.json"), "utf8"));
    return { ...launch, isAlive: isAlive(launch.process) };
  });
}

/** Starts `openclaw gateway run` so that it outlives this process. */
export async function launch(patient: Patient, inherited: NodeJS.ProcessEnv, port?: number): Promise<Launch> {
  const { install, openclaw } = patient;
  if (!openclaw) throw new Refusal("OpenClaw's own files cannot be found.", "找不到 OpenClaw 自身的文件。");
  const env = {
    ...NO_REPAIR_AGENT,
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !NOT_INHERITED.test(name))),
    OPENCLAW_PROFILE: install.profile,
    OPENCLAW_STATE_DIR: install.stateDir,
    OPENCLAW_CONFIG_PATH: install.configFile,
  };
  // A home that cannot be written is no reason to leave the gateway down.
  const output = attempt(() => {
    mkdirSync(folderOf(patient), { recursive: true, mode: 0o700 });
    rmSync(outputFile(patient), { force: true });
    return openSync(outputFile(patient), "a", 0o600);
  });
  const args = [openclaw.entry, "gateway", "run", ...(port ? ["--port", String(port)] : [])];
  const apart = { cwd: install.userHome, detached: true, windowsHide: true };
  const at = Date.now();
  const sink = output ?? "ignore";
  const child = spawn(openclaw.node ?? process.execPath, args, { ...apart, env, stdio: ["ignore", sink, sink] });
  if (output !== undefined) closeSync(output);
  await once(child, "spawn");
  child.unref();
  const launched = { process: identify(child.pid as number), at };
  attempt(() => writeFileSync(join(folderOf(patient), "launch.json"), JSON.stringify(launched), { mode: 0o600 }));
  const trimmer = join(import.meta.dirname, `trim-output${extname(import.meta.filename)}`);
  spawn(process.execPath, [trimmer, outputFile(patient), String(child.pid)], { ...apart, env: {}, stdio: "ignore" })
    .on("error", () => {})
    .unref();
  return launched;
}

function folderOf({ home, install }: Ward): string {
  return join(home, "gateway", installId(install.stateDir));
}
