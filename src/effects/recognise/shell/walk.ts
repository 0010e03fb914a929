import { type AndOr, type For, forEachChild, type Pipeline, parse, type Statement, type SyntaxNode } from "unbash";
import type { Argument } from "../simple-command.ts";
import { HARDLY_FAIL } from "./builtins.ts";
import { type Expansion, expandArguments } from "./expand.ts";
import type { FileChange } from "./files.ts";
import { type Input, type Place, type ShellCommand, STATUS_HIDDEN } from "./place.ts";
import { applyRedirects } from "./redirects.ts";
import { OWN_TEXT } from "./rewrite.ts";
import { DEEPEST, runCommand } from "./run.ts";
import { Scope } from "./scope.ts";

const LONGEST_UNROLLED_LOOP = 30;
/** Characters of code that loops and functions may have us read again, which keeps the time linear. */
const REREAD_ALLOWANCE = 200_000;

/** Every program that a shell command runs, in order. */
export function simpleCommands(source: string, scope: Scope): ShellCommand[] {
  const walk = new Walk();
  const shown = { successShows: true, exitCodeShows: true, stdoutShows: true, stderrShows: true, isLast: true };
  try {
    walk.code(source, {
      ...shown,
      scope,
      source,
      embedding: OWN_TEXT,
      repeats: false,
      captured: false,
      after: [],
      depth: 0,
    });
  } catch (error) {
    // Code that nests deeper than the stack still gives the commands before it.
    if (!(error instanceof RangeError)) throw error;
  }
  // One piece of text cannot carry a different key for each time that it runs.
  const sharing = Map.groupBy(walk.commands, ({ end }) => end?.offset);
  for (const command of walk.commands) command.extensible &&= sharing.get(command.end?.offset)?.length === 1;
  return walk.commands;
}

export class Walk {
  readonly commands: ShellCommand[] = [];
  readonly functions = new Map<string, { body: SyntaxNode } & Pick<Place, "source" | "embedding">>();
  changes: FileChange | undefined;
  /** An `exit` came before, so the call may succeed without running the rest. */
  mayHaveExited = false;
  #allowance = REREAD_ALLOWANCE;

  code(source: string, place: Place): Input | undefined {
    const script = parse(source);
    const isSound = !script.errors?.length && !source.endsWith("\\");
    return this.node(script, { ...place, source, embedding: isSound ? place.embedding : undefined });
  }

  mayReread({ pos, end }: SyntaxNode, times = 1): boolean {
    const cost = (end - pos) * times;
    if (cost > this.#allowance) return false;
    this.#allowance -= cost;
    return true;
  }

  /** Returns what the node prints, if it is captured and simple enough to tell. */
  node(node: SyntaxNode, place: Place): Input | undefined {
    switch (node.type) {
      case "Command":
        return runCommand(this, node, place);
      case "Script":
      case "CompoundList":
        return this.#list(node.commands, place);
      case "Statement":
        return this.node(node.command, node.background ? { ...inSubshell(place), ...STATUS_HIDDEN } : place);
      case "Pipeline":
        return this.#pipeline(node, place);
      case "AndOr":
        return void this.#chain(node, place);
      case "Subshell":
        return this.node(node.body, inSubshell(place));
      case "BraceGroup":
        return this.node(node.body, place);
      case "Redirected": {
        const redirected = applyRedirects(node.redirects, place, this.expansion(place));
        if (redirected.outputs.length > 0) this.changes = {};
        return this.node(node.command, redirected.place);
      }
      case "Function":
        return void this.functions.set(node.name.value, {
          body: node.body,
          source: place.source,
          embedding: place.embedding,
        });
      case "For":
        return void this.#loop(node, place);
      case "CommandExpansion":
      case "ProcessSubstitution": {
        if (place.depth >= DEEPEST || !node.script) return undefined;
        // Backticks have quoting rules of their own.
        const embedding = node.text.startsWith("`") ? undefined : place.embedding;
        const source = node.script.source ?? place.source;
        const hidden = { ...STATUS_HIDDEN, stdoutShows: false, captured: true, depth: place.depth + 1 };
        return this.node(node.script, { ...inSubshell(place), ...hidden, source, embedding });
      }
      default: {
        const loops = node.type === "While" || node.type === "ArithmeticFor" || node.type === "Select";
        const inner = { ...place, ...STATUS_HIDDEN, repeats: place.repeats || loops };
        forEachChild(node, (child) =>
          child.type === "CompoundList" ? this.#branch(child, inner) : this.node(child, inner),
        );
        return undefined;
      }
    }
  }

  expansion(place: Place): Expansion {
    return {
      scope: place.scope,
      substitute: (part): Argument | undefined => {
        const printed = this.node(part, place);
        if (!printed || part.type !== "CommandExpansion") return undefined;
        return printed.known
          ? { text: withoutFinalNewlines(printed.text), known: true }
          : { text: `$(${printed.text})`, known: false };
      },
    };
  }

  #list(statements: readonly Statement[], place: Place): Input | undefined {
    let printed: Input | undefined;
    const start = this.commands.length;
    for (const [at, statement] of statements.entries()) {
      const { exitsOnError } = place.scope;
      if (at < statements.length - 1) {
        // `set -e` lets a failure inside `a && b` pass.
        const successShows = place.successShows && exitsOnError && statement.command.type !== "AndOr";
        this.node(statement, { ...place, ...STATUS_HIDDEN, successShows });
      } else {
        const exitCodeShows = place.exitCodeShows && !(exitsOnError && this.#mayHaveFailedSince(start));
        printed = this.node(statement, { ...place, exitCodeShows });
      }
    }
    return statements.length === 1 ? printed : undefined;
  }

  #chain({ commands, operators }: AndOr, place: Place): void {
    const lastOr = operators.lastIndexOf("||");
    let after = place.after;
    let mayHaveFailed = false;
    for (const [at, command] of commands.entries()) {
      const start = this.commands.length;
      if (operators[at - 1] === "||") {
        after = place.after;
        this.#branch(command, { ...place, ...STATUS_HIDDEN });
        continue;
      }
      const isLast = place.isLast && at === commands.length - 1;
      const exitCodeShows = place.exitCodeShows && isLast && lastOr < 0 && !mayHaveFailed;
      this.node(command, { ...place, after, isLast, exitCodeShows, successShows: place.successShows && at > lastOr });
      mayHaveFailed ||= command.type === "TestCommand" || this.#mayHaveFailedSince(start);
      const program = command.type === "Command" && this.commands.length > start && this.commands.at(-1)?.program;
      if (program && operators[at] === "&&") after = [...after.slice(-7), program];
    }
  }

  #pipeline({ commands, prefixes }: Pipeline, outer: Place): Input | undefined {
    const place = prefixes.some(({ type }) => type === "Negation") ? { ...outer, ...STATUS_HIDDEN } : outer;
    const { pipefail } = place.scope;
    let stdin = place.stdin;
    for (const [at, command] of commands.entries()) {
      const piped = {
        ...STATUS_HIDDEN,
        successShows: place.successShows && pipefail,
        stdoutShows: false,
        captured: true,
      };
      const role = at < commands.length - 1 ? piped : { exitCodeShows: place.exitCodeShows && !pipefail };
      const printed = this.node(command, { ...(commands.length > 1 ? inSubshell(place) : place), ...role, stdin });
      stdin = printed ?? { text: place.source.slice(command.pos, command.end), known: false };
    }
    return stdin;
  }

  #loop({ name, wordlist, body }: For, outer: Place): void {
    const place = { ...outer, ...STATUS_HIDDEN };
    const items = wordlist?.flatMap((word) => expandArguments(word, this.expansion(place))) ?? [];
    const code = place.source.slice(body.pos, body.end);
    // A loop that ignores its variable or breaks out is a retry, and stands for one write.
    const isOneEach =
      (code.includes(`$${name.value}`) || code.includes(`\${${name.value}`) || code.includes("<<")) &&
      !/\b(break|exit|return)\b/.test(code);
    const isListed = items.length > 0 && items.length <= LONGEST_UNROLLED_LOOP && items.every(({ known }) => known);
    if (isOneEach && isListed && this.mayReread(body, items.length)) {
      for (const item of items) {
        place.scope.set(name.value, [item]);
        this.node(body, place);
      }
    } else {
      place.scope.forget(name.value);
      this.#branch(body, { ...place, repeats: true });
    }
  }

  /** Code that may not run. */
  #branch(node: SyntaxNode, place: Place): void {
    const inner = inSubshell(place);
    this.node(node, inner);
    place.scope.absorb(inner.scope, false);
  }

  #mayHaveFailedSince(start: number): boolean {
    return this.commands.slice(start).some(({ program }) => !HARDLY_FAIL.has(program));
  }
}

function inSubshell(place: Place): Place {
  return { ...place, scope: new Scope(place.scope) };
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
