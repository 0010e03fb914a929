import { resolve } from "node:path";
import type { AndOr, Case, For, If, Statement, SyntaxNode, While } from "unbash";
import { type Expansion, expandArguments, expandWord } from "../../recognise/shell/expand.ts";
import { readSmallFile } from "../../recognise/shell/files.ts";
import type { Input, Place } from "../../recognise/shell/place.ts";
import type { Output } from "../../recognise/shell/redirects.ts";
import type { Start } from "../../recognise/shell/run.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import { Walk } from "../../recognise/shell/walk.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { followBuiltin } from "./builtins.ts";
import type { Command } from "./command.ts";
import { both, either, expressionHolds, type Look, not, type Truth } from "./conditions.ts";
import { type Disk, literal } from "./disk.ts";
import { globMatcher } from "./glob.ts";
import { FRESH_FILE } from "./printers.ts";
import { followProgram } from "./programs.ts";
import { evaluate, fieldsOf, patternOf } from "./words.ts";

const SILENCE = literal("");
/** For a loop that reads no input, such as one over a script's options. */
const MOST_ROUNDS = 20;
const ONLY_TESTS = /^(!\s*)?(\[|test\b|grep\b)/;

/**
 * The ledger's walk, with the files in view: it knows what a glob matches and how most conditions come out.
 * Where it does not, it takes every branch, so it may name more than is deleted, but not less.
 */
export class FileWalk extends Walk {
  readonly disk: Disk;
  /** Whether to work out what `find` and the like print, which only a delete is worth. */
  readonly readsOutput: boolean;
  readonly #written = new Map<string, string | undefined>();
  /** The `exit`, `return`, `break` or `continue` that a shell has surely come to. */
  readonly leaving = new WeakMap<Scope, string>();
  readonly traps: (() => void)[] = [];
  readonly globbing = { hidden: false, ignoresCase: false };
  /** How often a program was taken to print more than it may. */
  #widenings = 0;
  #status: Truth;
  #foreseen: { status?: Truth; depth: number } | undefined;

  constructor(disk: Disk, readsOutput: boolean) {
    super();
    this.disk = disk;
    this.readsOutput = readsOutput;
  }

  /** A trap sees the variables as they are at the end. */
  runTraps(): void {
    for (const trap of this.traps) trap();
  }

  override mayReread(): boolean {
    return true;
  }

  override node(node: SyntaxNode, place: Place): Input | undefined {
    this.disk.step();
    this.#status = undefined;
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return this.#list(node.commands, place);
      case "AndOr":
        return this.#chain(node, place);
      case "TestCommand":
        this.#status = expressionHolds(node.expression, this.expansion(place), this.look(place.scope));
        return SILENCE;
      case "Command": {
        this.#foreseen = undefined;
        const printed = super.node(node, place);
        this.#status = this.#foreseenAt(place.depth);
        return printed;
      }
      case "Pipeline": {
        const printed = super.node(node, place);
        const isNegated = node.prefixes.some(({ type }) => type === "Negation");
        this.#status = node.commands.length > 1 ? undefined : isNegated ? not(this.#status) : this.#status;
        return printed;
      }
      case "Statement":
        return super.node(node, place);
      default: {
        const printed = this.#compound(node, place);
        this.#status = undefined;
        return printed;
      }
    }
  }

  override expansion(place: Place): Expansion {
    const { scope, substitute } = super.expansion(place);
    const expansion: Expansion = {
      scope,
      // Too many lines do no harm in a pipe, but in a word they would make a wrong name.
      substitute: (part) => {
        const before = this.#widenings;
        const value = substitute(part);
        return this.#widenings === before ? value : undefined;
      },
      fields: (word) => fieldsOf(word, expansion, this.disk, this.globbing),
      evaluate: (part) => {
        if (part.type !== "ProcessSubstitution") return evaluate(part, expansion);
        const pipe = `/dev/fd/${this.#written.size + 3}`;
        this.#written.set(pipe, this.#textOf(this.node(part, place), place.scope));
        return literal(pipe);
      },
    };
    return expansion;
  }

  override wrote(output: Output, printed: Input | undefined, place: Place): void {
    super.wrote(output, printed, place);
    if (!output.appends) this.disk.overwrite(place.scope, output.file);
    const before =
      output.appends && this.readsOutput ? this.#read(output.file, place.scope) : output.whole ? "" : undefined;
    this.note(output.file, place.scope, before !== undefined && printed?.known ? before + printed.text : undefined);
  }

  /** The call itself gives the file this text, or one that cannot be told. */
  note(file: Argument, scope: Scope, text: string | undefined): void {
    const path = this.disk.locate(scope, file);
    if (path) this.#written.set(resolve(path), text);
  }

  hasWritten(file: Argument, scope: Scope): boolean {
    return this.#written.has(resolve(this.disk.locate(scope, file) ?? "/"));
  }

  override follow(start: Start): { printed?: Input } | undefined {
    const { environment, place } = start;
    const command: Command = {
      ...start,
      disk: this.disk,
      mayHaveShifted: () => {
        if (this.changes) this.#widenings++;
        return this.changes !== undefined;
      },
      input: () => this.#textOf(place.stdin, environment),
      read: (file) => this.#read(file, environment),
    };
    const builtin = followBuiltin(this, command);
    this.#foreseen = builtin && { ...builtin, depth: place.depth };
    return builtin ? { printed: SILENCE } : followProgram(this, command);
  }

  #foreseenAt(depth: number): Truth {
    return this.#foreseen?.depth === depth ? this.#foreseen.status : undefined;
  }

  #compound(node: SyntaxNode, place: Place): Input | undefined {
    switch (node.type) {
      case "If":
        return void this.#if(node, place);
      case "Case":
        return void this.#case(node, place);
      case "For":
        return void this.#for(node, place);
      case "While":
        return void this.#while(node, place);
      case "ArithmeticCommand":
      case "ArithmeticFor": {
        const head = place.source.slice(node.pos, node.type === "ArithmeticFor" ? node.body.pos : node.end);
        for (const [name] of head.matchAll(/[a-z_]\w*/gi)) place.scope.forget(name);
        return super.node(node, place);
      }
      default:
        return super.node(node, place);
    }
  }

  #list(statements: readonly Statement[], place: Place): Input | undefined {
    const printed: (Input | undefined)[] = [];
    for (const statement of statements) {
      if (this.leaving.has(place.scope)) break;
      printed.push(this.node(statement, { ...place, successShows: false }));
      const isFailedCd =
        this.#status === false && place.source.startsWith("cd ", statement.pos) && statement.command.type === "Command";
      if (isFailedCd && place.scope.exitsOnError && !place.repeats) this.leaving.set(place.scope, "exit");
    }
    return together(printed);
  }

  #chain({ commands, operators }: AndOr, outer: Place): Input | undefined {
    const textAt = (at: number): string => outer.source.slice(commands[at]?.pos, commands[at]?.end);
    const printed: (Input | undefined)[] = [];
    let status: Truth = true;
    for (const [at, command] of commands.entries()) {
      const isOr = operators[at - 1] === "||";
      if (status === isOr || this.leaving.has(outer.scope)) continue;
      const successShows = operators[at] === "&&" || (operators[at] === "||" && /exit|return|die/.test(textAt(at + 1)));
      const place = { ...outer, successShows };
      // Other programs are taken to succeed, so that a `cd` or an assignment after them counts.
      const isBranch = status === undefined && (isOr || ONLY_TESTS.test(textAt(at - 1)));
      printed.push(isBranch ? this.#maybe(command, place) : this.node(command, place));
      if (status === undefined) this.leaving.delete(outer.scope);
      status = (isOr ? either : both)(status, this.#status);
    }
    this.#status = status;
    return together(printed);
  }

  #if({ clause, then, elif, else: otherwise }: If, place: Place): void {
    const arms = [{ clause, body: then }, ...elif.map((arm) => ({ clause: arm.clause, body: arm.then }))];
    this.#choose(
      [
        ...arms.map((arm) => ({ body: arm.body, holds: () => this.#holds(arm.clause, place) })),
        ...(otherwise ? [{ body: otherwise, holds: () => true }] : []),
      ],
      place,
    );
  }

  #case({ word, items }: Case, place: Place): void {
    const expansion = this.expansion(place);
    const { text, known } = expandWord(word, expansion);
    const isPlain = known && items.every(({ terminator = ";;" }) => terminator === ";;");
    const holds = ({ pattern }: Case["items"][number]): Truth =>
      pattern
        .map((one) => patternOf(one, expansion))
        .map((one) => (isPlain && one.known ? globMatcher(one.text).test(text) : undefined))
        .reduce(either, false);
    this.#choose(
      items.map((item) => ({ body: item.body, holds: () => holds(item) })),
      place,
    );
  }

  /** Takes the first arm that holds, and every arm before it that may. */
  #choose(arms: readonly { body: SyntaxNode; holds(): Truth }[], place: Place): void {
    let isSure = true;
    for (const { body, holds } of arms) {
      const truth = holds();
      if (truth === false) continue;
      isSure &&= truth === true;
      if (isSure) this.node(body, place);
      else this.#maybe(body, place);
      if (truth) return;
    }
  }

  #for({ name, wordlist, body }: For, place: Place): void {
    const items =
      wordlist?.flatMap((word) => expandArguments(word, this.expansion(place))) ?? place.scope.get("@") ?? [];
    for (const item of items) {
      place.scope.set(name.value, [item]);
      if (!item.known) this.#repeat(body, place);
      else if (!this.#round(body, place)) return;
    }
  }

  #while({ kind, clause, body }: While, place: Place): void {
    const reads = /\bread\b/.test(place.source.slice(clause.pos, clause.end));
    for (let round = 0; reads || round < MOST_ROUNDS; round++) {
      const holds = this.#holds(clause, place);
      if (holds === undefined) break;
      if (holds !== (kind === "while") || !this.#round(body, place)) return;
    }
    this.#repeat(body, place);
  }

  /** Whether the loop goes on. */
  #round(body: SyntaxNode, place: Place): boolean {
    this.node(body, place);
    const leaving = this.leaving.get(place.scope);
    if (leaving === "break" || leaving === "continue") this.leaving.delete(place.scope);
    return leaving === undefined || leaving === "continue";
  }

  /** The second round no longer knows what the first has changed. */
  #repeat(body: SyntaxNode, place: Place): void {
    this.#maybe(body, place);
    this.#maybe(body, place);
  }

  #holds(clause: SyntaxNode, place: Place): Truth {
    // `repeats` keeps `set -e` from acting on a condition.
    this.node(clause, { ...place, repeats: true });
    return this.#status;
  }

  #maybe(node: SyntaxNode, place: Place): undefined {
    const scope = new Scope(place.scope);
    this.node(node, { ...place, scope });
    if (this.leaving.get(scope) !== "exit") place.scope.absorb(scope, false);
  }

  /** Once the call has changed files, what is there now says nothing. */
  look(scope: Scope): Look {
    return (file, followsLink) => {
      const path = this.changes || file.text.startsWith(FRESH_FILE) ? undefined : this.disk.locate(scope, file);
      return path === undefined ? undefined : (this.disk.stat(path, followsLink) ?? null);
    };
  }

  #textOf(input: Input | undefined, scope: Scope): string | undefined {
    if (input?.file !== undefined) return this.#read(literal(input.file), scope);
    return input?.known ? input.text : undefined;
  }

  #read(file: Argument, scope: Scope): string | undefined {
    const path = this.disk.locate(scope, file);
    if (path === undefined) return undefined;
    if (this.#written.has(resolve(path))) return this.#written.get(resolve(path));
    return this.disk.stat(path, true) || this.changes ? readSmallFile(path) : "";
  }
}

function together(printed: readonly (Input | undefined)[]): Input | undefined {
  if (printed.length === 1) return printed[0];
  return printed.every((one) => one?.known) ? literal(printed.map((one) => one?.text).join("")) : undefined;
}
