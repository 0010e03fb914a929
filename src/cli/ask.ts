import { createInterface } from "node:readline";
import { UsageError } from "../config/usage-error.ts";

/** One line from a terminal or a pipe. With no input, or after Ctrl+C, it is empty. */
export async function askLine(question: string): Promise<string> {
  if (process.stdin.readableEnded) return "";
  using terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: question });
  terminal.prompt();
  for await (const line of terminal) {
    if (/[\0\ufffd]/.test(line))
      throw new UsageError("The answer on standard input is not UTF-8 text; send it as UTF-8");
    return line.normalize("NFKC").trim();
  }
  return "";
}

export async function agrees(question: string): Promise<boolean> {
  return /^(?:y|yes|是)$/i.test(await askLine(`${question} [y/N] `));
}
