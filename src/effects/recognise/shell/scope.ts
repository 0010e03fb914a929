import { posix } from "node:path";
import type { Argument } from "../simple-command.ts";

type Environment = (name: string) => string | undefined;

interface Variable {
  /** An array has several. */
  values: Argument[];
  exported: boolean;
  /** When it was set, counted in assignments, and what it was until then. */
  since: number;
  previous?: Variable;
}

/** `a=$a$a` doubles, so a value may not grow without end. */
const LONGEST_VALUE = 256 * 1024;
const LONGEST_ARRAY = 200;

/** What a shell knows at one point of a command: its variables, its folder and its options. */
export class Scope {
  /** The folder by name, even where it cannot be read. */
  folder = ".";
  /** Whether `folder` is on this machine and known for certain. */
  readable = false;
  /** The machine or container, if it is not the call's own. */
  host = "";
  exitsOnError = false;
  pipefail = false;
  readonly #variables = new Map<string, Variable>();
  readonly #outer: Scope | Environment;
  readonly #isNewProcess: boolean;
  readonly #clock: { now: number };

  constructor(outer: Scope | Environment, isNewProcess = false) {
    this.#outer = outer;
    this.#isNewProcess = isNewProcess;
    this.#clock = outer instanceof Scope ? outer.#clock : { now: 0 };
    if (!(outer instanceof Scope)) return;
    this.folder = outer.folder;
    this.readable = outer.readable;
    this.host = outer.host;
    this.exitsOnError = !isNewProcess && outer.exitsOnError;
    this.pipefail = !isNewProcess && outer.pipefail;
  }

  get(name: string, exportedOnly = false, at = this.#clock.now): Argument[] | undefined {
    let own = this.#variables.get(name);
    while (own && own.since > at) own = own.previous;
    if (own) return own.exported || !exportedOnly ? own.values : undefined;
    if (name === "PWD" && this.readable) return [{ text: this.folder, known: true }];
    if (this.#outer instanceof Scope) return this.#outer.get(name, exportedOnly || this.#isNewProcess, at);
    const text = this.#outer(name);
    return typeof text === "string" ? [{ text, known: true }] : undefined;
  }

  /** The environment that a program would get now, whatever is assigned later. */
  snapshot(): Environment {
    const at = this.#clock.now;
    return (name) => {
      const [value] = this.get(name, true, at) ?? [];
      return value?.known ? value.text : undefined;
    };
  }

  set(name: string, values: Argument[], exported = false): void {
    const size = values.reduce((sum, { text }) => sum + text.length + 1, 0);
    if (size > LONGEST_VALUE || values.length > LONGEST_ARRAY) this.forget(name);
    else this.#store(name, values, exported || this.get(name, true) !== undefined);
  }

  forget(name: string): void {
    this.set(name, [{ text: `\${${name}}`, known: false }]);
  }

  /** What `$1` and `"$@"` stand for. */
  setParameters(values: Argument[]): void {
    this.#store("@", values, false);
  }

  changeFolder({ text, known }: Argument): void {
    const isAbsolute = text.startsWith("/");
    this.folder = posix.join(isAbsolute ? "/" : this.folder, text, ".").slice(0, 4096);
    this.readable &&= known && text !== "-";
  }

  /** Takes over what a function did, or loses what a branch that may not have run changed. */
  absorb(inner: Scope, certainly: boolean): void {
    for (const [name, { values, exported }] of inner.#variables) {
      if (name === "@") continue;
      this.set(name, certainly ? values : values.map(({ text }) => ({ text, known: false })), exported);
    }
    if (inner.folder === this.folder) return;
    this.folder = inner.folder;
    this.readable = certainly && inner.readable;
  }

  #store(name: string, values: Argument[], exported: boolean): void {
    this.#variables.set(name, { values, exported, since: ++this.#clock.now, previous: this.#variables.get(name) });
  }
}
