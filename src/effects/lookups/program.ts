import { stat } from "node:fs/promises";
import { execa } from "execa";

const MOST_OUTPUT = 8 * 1024 * 1024;

export interface ProgramOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  shell?: boolean;
}

export interface Exit {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a program with no input and no terminal. Throws unless it comes to an exit code by itself. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<Exit> {
  const { cwd, env, signal, shell = false } = options;
  const folder = await stat(cwd).catch(() => undefined);
  if (!folder?.isDirectory()) throw new Error(`the folder ${cwd} is not there`);
  signal.throwIfAborted();
  const result = await execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    shell,
    stdin: "ignore",
    maxBuffer: MOST_OUTPUT,
    cancelSignal: signal,
    killDescendants: true,
    // A look-up only reads, so it has nothing to tidy up.
    killSignal: "SIGKILL",
    reject: false,
  });
  const name = shell ? "the check" : file;
  if (result.isMaxBuffer) throw new Error(`${name} printed too much`);
  if (result.exitCode !== undefined) return { code: result.exitCode, stdout: result.stdout, stderr: result.stderr };
  if (result.signal) throw new Error(`${name} was ended by ${result.signal}`);
  throw new Error(`${name} could not be started (${result.code ?? "bad arguments"})`);
}

export function describeExit(name: string, { code, stdout, stderr }: Exit): string {
  const said = stderr.trim() || stdout.trim();
  return `${name} exited with ${code}${said && `: ${said}`}`;
}
