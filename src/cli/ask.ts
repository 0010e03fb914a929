import { askLine } from "./ask-line.ts";

export async function ask(question: string): Promise<string> {
  return (await askLine(question)).toLowerCase();
}

export async function agrees(question: string): Promise<boolean> {
  return /^y(es)?$/.test(await ask(`${question} [y/N] `));
}
