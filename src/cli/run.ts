import { isUtf8 } from "node:buffer";
import { UsageError } from "../config/usage-error.ts";
import { fromResult, toResult } from "../effects/run/capture.ts";
import { commandAction } from "../effects/run/command-action.ts";
import { runAction } from "../effects/run/run.ts";
import type { CommandOutput, CommonOptions, RunResult } from "../effects/run/types.ts";
import { printableJson } from "../journal/one-line.ts";
import { redact } from "../journal/redact.ts";
import { readProc } from "../system/proc.ts";
import { exitCodeOf, explain } from "./run-explain.ts";

export interface RunOptions extends Pick<CommonOptions, "key" | "per" | "job"> {
  timeout?: number;
  check?: string;
  settle?: number;
  json?: boolean;
}

export async function run(command: string[], { timeout, settle, json, ...named }: RunOptions): Promise<void> {
  requireUtf8Arguments();
  const { stdout, stderr } = process;
  const note = (message: string): void => void stderr.write(`clawmend: ${message}\n`);
  stdout.once("error", ({ code, message }: NodeJS.ErrnoException) => {
    if (code !== "EPIPE" && code !== "ECONNRESET") note(`Not all of the output could be written: ${message}`);
  });
  using interruption = catchSignals();
  const options = { ...named, command, timeoutMs: timeout, settleMs: settle, signal: interruption.signal };

  const action = commandAction(options, json ? { stdin: "inherit" } : { stdin: "inherit", stdout, stderr });
  const result = await runAction(action, options, note);
  process.exitCode = exitCodeOf(result);
  if (json) return void stdout.write(`${printableJson(toJson(result), 2)}\n`);
  if (!result.ran && result.output) {
    stdout.write(result.output.stdout);
    stderr.write(result.output.stderr);
  }
  const message = explain(result);
  if (message) note(message);
}

/** Node replaces other bytes, which would change the command, and make one key of two. Only Linux shows them. */
function requireUtf8Arguments(): void {
  if (isUtf8(Buffer.from(readProc("self/cmdline") ?? "", "latin1"))) return;
  throw new UsageError("An argument is not UTF-8, so it cannot be passed on unchanged. Nothing was run.");
}

function catchSignals(): Disposable & { signal: AbortSignal } {
  const names = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const controller = new AbortController();
  const interrupt = (name: string): void => controller.abort(new Error(`it was interrupted by ${name}`));
  for (const name of names) process.on(name, interrupt);
  return {
    signal: controller.signal,
    [Symbol.dispose]() {
      for (const name of names) process.off(name, interrupt);
    },
  };
}

function toJson(result: RunResult<CommandOutput>): object {
  const { output, key, ...verdict } = result;
  const report = { ...verdict, key: redact(key), message: explain(result) };
  if (!output) return report;
  const { stdout, stderr } = result.ran ? fromResult(toResult(output)) : output;
  const encoding = isUtf8(stdout) && isUtf8(stderr) ? "utf8" : "base64";
  return { ...report, encoding, stdout: stdout.toString(encoding), stderr: stderr.toString(encoding) };
}
