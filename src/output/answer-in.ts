import { InlineReasoning } from "./inline-reasoning.ts";

/** A finished text without the reasoning that leads it, or the tags around its answer. */
export function answerIn(text: string): string {
  let start: number | undefined;
  let end = 0;
  let isClosed = false;
  let isReasoning = false;
  const parts = new InlineReasoning({
    onAnswer: (said, at) => {
      start ??= at;
      [end, isClosed] = [at + said.length, false];
    },
    onUnopened: () => {
      start = undefined;
    },
    onMark: ({ role, dialect }) => {
      isReasoning ||= !dialect.ordinary;
      isClosed = role === "closesAnswer";
    },
    onReasoning: () => {},
    isTopic: () => false,
  });
  parts.push(text);
  parts.end(false);
  if (start === undefined) return isReasoning ? "" : text;
  return text.slice(start, isClosed ? end : undefined);
}
