import { join } from "node:path";
import type { Scope } from "../../../recognise/shell/scope.ts";
import type { Argument } from "../../../recognise/simple-command.ts";
import type { Disk } from "../disk.ts";

const MOST_TEXTS = 20_000;

export interface Program {
  language: string;
  disk: Disk;
  scope: Scope;
  file: Argument | undefined;
  args: readonly Argument[];
  /** False if the shell fills in something that we do not know. */
  isExact: boolean;
  shell(source: string, scope: Scope): void;
}

/** Every text that an expression may stand for. Undefined if that cannot be told. */
export type Texts = string[] | undefined;

export interface Value {
  /** As in `os.path.join`, with the arguments of any call left out. */
  name: string;
  texts: Texts;
  /** Those of a list. */
  items?: Value[];
}

export function unknown(name = ""): Value {
  return { name, texts: undefined };
}

export function unnamed(texts: Texts): Value {
  return { name: "", texts };
}

export function known(values: readonly Argument[] | undefined): Texts {
  return values?.every((value) => value.known) ? values.map(({ text }) => text) : undefined;
}

export function concatenate(a: string, b: string): string {
  return a + b;
}

export function joinFromRoot(folder: string, path: string): string {
  return path.startsWith("/") ? path : join(folder, path);
}

/** Each with each. */
export function combine(parts: readonly Texts[], put: (a: string, b: string) => string): Texts {
  return parts.reduce((all, next) =>
    all && next && all.length * next.length <= MOST_TEXTS ? all.flatMap((a) => next.map((b) => put(a, b))) : undefined,
  );
}
