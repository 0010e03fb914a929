import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setImmediate as afterPendingReads } from "node:timers/promises";
import { UsageError } from "../../config/usage-error.ts";
import { redactWith } from "../../journal/redact.ts";
import type { StoredResult } from "../operation.ts";
import { identify, MARK_FD } from "../processes.ts";
import { type Action, type Ending, messageOf } from "./action.ts";
import { capture, fromResult, toResult } from "./capture.ts";
import { endTree } from "./end-tree.ts";
import type { CommandOptions, CommandOutput } from "./types.ts";

/** A daemon that the command left behind may hold its pipes open for ever. */
const DRAIN_MS = 250;

const START_FAILURES: Record<string, string> = {
  ENOENT: "the program, its interpreter or its folder was not found",
  EACCES: "it is not executable",
};

export interface Terminal {
  stdin?: "inherit";
  stdout?: Writable;
  stderr?: Writable;
}

type Child = ChildProcessByStdio<Writable | null, Readable, Readable>;

export function commandAction({ command, cwd, env }: CommandOptions, terminal: Terminal = {}): Action<CommandOutput> {
  if (!Array.isArray(command) || !command[0] || command.some((word) => typeof word !== "string")) {
    throw new UsageError("The command needs a program, and then its arguments. Nothing was run.");
  }
  const [program = "", ...args] = command;
  const mark = `CLAWMEND_ATTEMPT_${randomBytes(12).toString("hex")}`;

  function start(key: string): Child {
    const markFile = openMarkFile(mark);
    const beyondStderr = markFile === undefined ? [] : [...Array(MARK_FD - 3).fill("ignore"), markFile];
    try {
      const stdio = [terminal.stdin ?? "ignore", "pipe", "pipe", ...beyondStderr];
      return spawn(program, args, {
        cwd,
        stdio,
        env: { ...process.env, ...env, CLAWMEND_KEY: key, [mark]: "1" },
      }) as Child;
    } finally {
      if (markFile !== undefined) closeSync(markFile);
    }
  }

  return {
    payload: JSON.stringify(command),
    summary: redactWith(env ?? {}, command.map(quoted).join(" ")),
    senders: { mark },
    replay: fromResult,
    async attempt({ key, signal }, follow) {
      let child: Child;
      try {
        child = start(key);
      } catch (error) {
        return notStarted(error);
      }
      if (child.pid === undefined) return notStarted((await once(child, "error"))[0]);
      const senders = { mark, process: identify(child.pid) };
      const [ending] = await Promise.all([watch(child, mark, signal, terminal), follow(senders)]);
      return env && ending.result ? { ...ending, result: withoutSecrets(env, ending.result) } : ending;
    },
  };
}

async function watch(child: Child, mark: string, signal: AbortSignal, to: Terminal): Promise<Ending<CommandOutput>> {
  const [stdout, stderr] = [capture(child.stdout, to.stdout), capture(child.stderr, to.stderr)];
  const closed = new Promise((resolve) => child.once("close", resolve));
  // A command that answers our signal with exit 0 has not thereby finished its work.
  const succeeded = await once(child, "exit", { signal }).then(
    ([code]) => code === 0,
    () => false,
  );
  const wasStopped = signal.aborted && !succeeded;
  if (wasStopped) await endTree(child, mark);

  stdout.hurry();
  stderr.hurry();
  await new Promise((resolve) => {
    const timer = setTimeout(() => resolve(afterPendingReads()), DRAIN_MS);
    closed.then(resolve).then(() => clearTimeout(timer));
  });
  // A signal to the whole group may reach the child before it reaches us.
  if (signal.aborted && !succeeded && !wasStopped) await endTree(child, mark);
  child.unref();

  const output = { stdout: stdout.end(), stderr: stderr.end() };
  const kept = { output, result: toResult(output) };
  if (succeeded) return { ...kept, outcome: { is: "confirmed" } };
  const failure = child.signalCode ? `it was ended by ${child.signalCode}` : `it exited with ${child.exitCode}`;
  return { ...kept, outcome: { is: "unknown", reason: wasStopped ? messageOf(signal.reason) : failure } };
}

/** The ledger knows only this process's own variables. */
function withoutSecrets(env: NodeJS.ProcessEnv, result: StoredResult): StoredResult {
  return { ...result, text: redactWith(env, result.text), stderr: redactWith(env, result.stderr ?? "") };
}

function notStarted(error: unknown): Ending<CommandOutput> {
  const { code } = error as NodeJS.ErrnoException;
  return { code, outcome: { is: "absent", reason: `it could not be started: ${START_FAILURES[code ?? ""] ?? code}` } };
}

function openMarkFile(mark: string): number | undefined {
  if (process.platform !== "linux") return undefined;
  const path = join(tmpdir(), mark);
  try {
    const descriptor = openSync(path, "wx", 0o600);
    unlinkSync(path);
    return descriptor;
  } catch {
    // With no temporary folder, the variable alone marks the tree.
    return undefined;
  }
}

/** For people to read. No shell is ever given it. */
function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
