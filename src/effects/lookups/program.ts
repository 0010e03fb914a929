import { stat } from "node:fs/promises";
import { addAbortSignal, type Readable } from "node:stream";
import { execa, type ResultPromise } from "execa";
import { openDescriptors } from "../run/descriptors.ts";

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

interface Started {
  child: ResultPromise;
  streams: Readable[];
}

/** Runs a program with no input and no terminal. Throws unless it comes to an exit code by itself. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<Exit> {
  const { cwd, signal, shell } = options;
  const folder = await stat(cwd).catch(() => undefined);
  if (!folder?.isDirectory()) throw new Error(`the folder ${cwd} is not there`);
  signal.throwIfAborted();
  const name = shell ? "the check" : file;
  const { child, streams } = start(file, args, options);
  try {
    const [stdout = "", stderr = ""] = await Promise.all(
      streams.map((stream) => readAll(addAbortSignal(signal, stream), name)),
    );
    const result = await child;
    if (result.exitCode !== undefined) return { code: result.exitCode, stdout, stderr };
    if (result.signal) throw new Error(`${name} was ended by ${result.signal}`);
    throw new Error(`${name} could not be started (${result.code ?? "bad arguments"})`);
  } catch (error) {
    // What it started may outlive it, and hold its output open.
    child.kill();
    for (const stream of streams) stream.destroy();
    throw error;
  }
}

function start(file: string, args: string[], { cwd, env, signal, shell }: ProgramOptions): Started {
  using descriptors = openDescriptors();
  const [out, err] = descriptors.pipes;
  const child = execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    shell: shell ?? false,
    // execa's types list only the first few descriptors.
    stdio: ["ignore", out?.writer ?? "pipe", err?.writer ?? "pipe"] as ["ignore", "pipe", "pipe"],
    buffer: false,
    cancelSignal: signal,
    killDescendants: true,
    // A look-up only reads, so it has nothing to tidy up.
    killSignal: "SIGKILL",
    reject: false,
  });
  return { child, streams: [out?.reader ?? child.stdout, err?.reader ?? child.stderr] };
}

async function readAll(stream: Readable, name: string): Promise<string> {
  let text = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    text += chunk;
    if (text.length > MOST_OUTPUT) throw new Error(`${name} printed too much`);
  }
  return text.replace(/\r?\n$/, "");
}

export function describeExit(name: string, { code, stdout, stderr }: Exit): string {
  const said = stderr.trim() || stdout.trim();
  return `${name} exited with ${code}${said && `: ${said}`}`;
}
