import type { Dirent, Stats } from "node:fs";
import type { Argument } from "../../../recognise/simple-command.ts";
import type { Command } from "../command.ts";
import type { Truth } from "../conditions.ts";

/** A `find` command line, taken apart. */
export interface Search {
  command: Command;
  starts: Argument[];
  /** Those of its expression. */
  words: Argument[];
  followsLinks: boolean;
  has(option: RegExp): boolean;
  given(option: string): string | undefined;
}

export interface Found {
  /** As find prints it. */
  shown: string;
  path: string;
  type: Dirent | Stats;
  isPruned?: boolean;
}

/** `isSure`: nothing that we cannot foresee stands before it. */
export type Test = (file: Found, isSure: boolean) => Truth;

export function searchOf(command: Command): Search {
  const { args } = command;
  const from = args.findIndex(({ text }) => !/^-[HLPEsx]$/.test(text));
  const expressionAt = args.findIndex(({ text }, at) => at >= from && /^[-(!]/.test(text));
  const words = expressionAt < 0 ? [] : args.slice(expressionAt);
  // Asked for each start, of which there may be thousands.
  const options = [...new Set(args.map(({ text }) => text).filter((text) => /^[-!,]/.test(text)))];
  const has = (option: RegExp): boolean => options.some((text) => option.test(text));
  return {
    command,
    starts: args.slice(from, expressionAt < 0 ? undefined : expressionAt),
    words,
    followsLinks: has(/^-(L|follow)$/),
    has,
    given: (option) => words.find((_, at) => words[at - 1]?.text === option)?.text,
  };
}
