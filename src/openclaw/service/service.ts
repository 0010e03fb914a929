import { readFileSync } from "node:fs";
import { commandLine } from "../../system/command-line.ts";
import type { Runner } from "../../system/run-program.ts";
import { attempt } from "../attempt.ts";

export type { Runner };

export const OUTPUT_BYTES = 16_384;

export type ServiceState =
  | { state: "running"; pid?: number }
  /** On purpose, or it was never started. */
  | { state: "stopped" }
  | { state: "failed"; exitCode?: number; endedAt?: number }
  /** Its manager is about to start it again. */
  | { state: "restarting"; exitCode?: number }
  /** Its manager cannot be asked, or does not know it. */
  | { state: "unknown"; reason: string };

/** OpenClaw's own service for one install. */
export interface GatewayService {
  manager: "systemd" | "launchd" | "schtasks";
  name: string;
  /** The words of its command, and the variables that its definition sets. */
  command: string[];
  environment: Record<string, string>;
  state(): Promise<ServiceState>;
  /** Leaves a running one alone. Like `restart`, it does not wait for the gateway, and throws the manager's reason. */
  start(): Promise<void>;
  restart(): Promise<void>;
  recentOutput(): Promise<string>;
}

/** Where to look for a service. */
export interface Account {
  /** The system's, which `OPENCLAW_HOME` does not move. */
  home: string;
  stateDir: string;
  /** Absent for the default one. */
  profile?: string;
  env: NodeJS.ProcessEnv;
  run: Runner;
}

export async function mustRun(run: Runner, program: string, args: string[]): Promise<void> {
  const { code, stdout, stderr } = await run(program, args, 60_000);
  if (code !== 0) throw new Error(`\`${commandLine([program, ...args])}\` failed: ${(stderr || stdout).trim()}`);
}

export function textOrNothing(file: string): string | undefined {
  return attempt(() => readFileSync(file, "utf8"));
}
