import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setImmediate as afterPendingReads } from "node:timers/promises";
import { UsageError } from "../../config/usage-error.ts";
import { endTree } from "../../system/end-tree.ts";
import { messageOf } from "../../system/message-of.ts";
import { identify, MARK_FD } from "../../system/processes.ts";
import type { Action, Ending } from "./action.ts";
import { capture, fromResult, toResult } from "./capture.ts";
import { openDescriptors } from "./descriptors.ts";
import { summaryOf } from "./summary.ts";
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

interface Started {
  child: ChildProcess;
  stdout: Readable;
  stderr: Readable;
}

export function commandAction(
  { command, cwd, env = {} }: CommandOptions,
  terminal: Terminal = {},
): Action<CommandOutput> {
  if (!Array.isArray(command) || !command[0] || command.some((word) => typeof word !== "string")) {
    throw new UsageError("The command needs a program, and then its arguments. Nothing was run.");
  }
  const [program = "", ...args] = command;
  const mark = `CLAWMEND_ATTEMPT_${randomBytes(12).toString("hex")}`;

  function start(key: string): Started {
    using descriptors = openDescriptors(mark);
    const {
      markFile,
      pipes: [out, err],
    } = descriptors;
    const beyondStderr = markFile === undefined ? [] : [...Array(MARK_FD - 3).fill("ignore"), markFile];
    const child = spawn(program, args, {
      cwd,
      stdio: [terminal.stdin ?? "ignore", out?.writer ?? "pipe", err?.writer ?? "pipe", ...beyondStderr],
      env: { ...process.env, ...env, CLAWMEND_KEY: key, [mark]: "1" },
    });
    return {
      child,
      stdout: out?.reader ?? (child.stdout as Readable),
      stderr: err?.reader ?? (child.stderr as Readable),
    };
  }

  return {
    payload: JSON.stringify(command),
    summary: summaryOf(command, env),
    senders: { mark },
    replay: fromResult,
    async attempt({ key, signal }, follow) {
      let started: Started;
      try {
        started = start(key);
      } catch (error) {
        return notStarted(error);
      }
      const { child } = started;
      if (child.pid === undefined) return notStarted((await once(child, "error"))[0]);
      const senders = { mark, process: identify(child.pid) };
      const [ending] = await Promise.all([watch(started, mark, signal, terminal), follow(senders)]);
      return { ...ending, result: ending.output && toResult(ending.output, env) };
    },
  };
}

async function watch(
  started: Started,
  mark: string,
  signal: AbortSignal,
  to: Terminal,
): Promise<Ending<CommandOutput>> {
  const { child } = started;
  const [stdout, stderr] = [capture(started.stdout, to.stdout), capture(started.stderr, to.stderr)];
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
    Promise.all([stdout.closed, stderr.closed])
      .then(resolve)
      .then(() => clearTimeout(timer));
  });
  // A signal to the whole group may reach the child before it reaches us.
  if (signal.aborted && !succeeded && !wasStopped) await endTree(child, mark);
  child.unref();

  const output = { stdout: stdout.end(), stderr: stderr.end() };
  if (succeeded) return { output, outcome: { is: "confirmed" } };
  const failure = child.signalCode ? `it was ended by ${child.signalCode}` : `it exited with ${child.exitCode}`;
  return { output, outcome: { is: "unknown", reason: wasStopped ? messageOf(signal.reason) : failure } };
}

function notStarted(error: unknown): Ending<CommandOutput> {
  const { code } = error as NodeJS.ErrnoException;
  return { code, outcome: { is: "absent", reason: `it could not be started: ${START_FAILURES[code ?? ""] ?? code}` } };
}
