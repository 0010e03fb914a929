import { resolve } from "node:path";
import type { SyntaxNode } from "unbash";
import type { Expansion } from "../../recognise/shell/expand.ts";
import { readSmallFile } from "../../recognise/shell/files.ts";
import type { Input, Place } from "../../recognise/shell/place.ts";
import type { Output } from "../../recognise/shell/redirects.ts";
import type { Start } from "../../recognise/shell/run.ts";
import type { Scope } from "../../recognise/shell/scope.ts";
import { Walk } from "../../recognise/shell/walk.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { followBuiltin } from "./builtins.ts";
import type { Command } from "./command.ts";
import { expressionHolds, type Look, not, type Truth } from "./conditions.ts";
import { type Disk, literal } from "./disk.ts";
import { followCase, followChain, followFor, followIf, followList, followWhile } from "./flow.ts";
import { FRESH_FILE } from "./printers.ts";
import { followProgram } from "./programs.ts";
import { evaluate, fieldsOf } from "./words.ts";

const SILENCE = literal("");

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
  /** How the latest node came out. */
  status: Truth;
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
    this.status = undefined;
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return followList(this, node.commands, place);
      case "AndOr":
        return followChain(this, node, place);
      case "TestCommand":
        this.status = expressionHolds(node.expression, this.expansion(place), this.look(place.scope));
        return SILENCE;
      case "Command": {
        this.#foreseen = undefined;
        const printed = super.node(node, place);
        this.status = this.#foreseenAt(place.depth);
        return printed;
      }
      case "Pipeline": {
        const printed = super.node(node, place);
        const isNegated = node.prefixes.some(({ type }) => type === "Negation");
        this.status = node.commands.length > 1 ? undefined : isNegated ? not(this.status) : this.status;
        return printed;
      }
      case "Statement":
        return super.node(node, place);
      default: {
        const printed = this.#compound(node, place);
        this.status = undefined;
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
        return void followIf(this, node, place);
      case "Case":
        return void followCase(this, node, place);
      case "For":
        return void followFor(this, node, place);
      case "While":
        return void followWhile(this, node, place);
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
