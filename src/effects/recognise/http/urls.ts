import type { Argument } from "../simple-command.ts";

/** An operand such as `$OPTS` beside a URL stands for options that cannot be read. Alone, it is the URL. */
export function urlsAmong(operands: readonly Argument[]): { urls: Argument[]; hidesOptions: boolean } {
  const plain = operands.filter(({ text, known }) => known || !/^[$`][^/]*$/.test(text));
  const guessed = operands.findLast(({ text }) => /url|hook|endpoint/i.test(text)) ?? operands.at(-1);
  const urls = plain.length === 0 && guessed ? [guessed] : plain;
  return { urls: urls.filter(({ text }) => text !== ""), hidesOptions: urls.length < operands.length };
}
