import { createInterface } from "node:readline/promises";

export async function ask(question: string): Promise<string> {
  using terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+D and Ctrl+C reject.
  const answer = await terminal.question(question).catch(() => "");
  return answer.normalize("NFKC").trim().toLowerCase();
}

export async function agrees(question: string): Promise<boolean> {
  return /^y(es)?$/.test(await ask(`${question} [y/N] `));
}
