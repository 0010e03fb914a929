import {
  type AndOr,
  type CompoundList,
  type For,
  forEachChild,
  type If,
  type Pipeline,
  parse,
  type Statement,
  type SyntaxNode,
} from "unbash";
import type { Argument } from "../simple-command.ts";
import { HARDLY_FAIL } from "./builtins.ts";
import { type Expansion, expandArguments } from "./expand.ts";
import { type FileChange, pathIn } from "./files.ts";
import { behindGate, inNewFrame, type Skip } from "./gates.ts";
import { type Input, type Place, type ShellCommand, STATUS_HIDDEN } from "./place.ts";
import { applyRedirects, type Output } from "./redirects.ts";
import { OWN_TEXT } from "./rewrite.ts";
import { DEEPEST, runCommand, type Start } from "./run.ts";
import { Scope } from "./scope.ts";

const LONGEST_UNROLLED_LOOP = 30;
/** Characters of code that loops and functions may have us read again, which keeps the time linear. */
const REREAD_ALLOWANCE = 200_000;

/** Every program that a shell command runs, in order. */
export function simpleCommands(source: string, scope: Scope, walk = new Walk()): ShellCommand[] {
  const shown = { successShows: true, exitCodeShows: true, stdoutShows: true, stderrShows: true, isLast: true };
  try {
    walk.code(source, {
      ...shown,
      scope,
      source,
      embedding: OWN_TEXT,
      reach: { skip: "never", gates: [], isGated: false },
      repeats: false,
      isReread: false,
      inBackground: false,
      captured: false,
      after: [],
      depth: 0,
    });
  } catch (error) {
    // Code that nests deeper than the stack still gives the commands before it.
    if (!(error instanceof RangeError)) throw error;
  }
  for (const [offset, sharing] of Map.groupBy(walk.commands, ({ end }) => end?.offset)) {
    if (offset !== undefined && sharing.length > 1) numberRounds(sharing);
  }
  return walk.commands;
}

/** One piece of text cannot carry a different key for each time that it runs. */
function numberRounds(rounds: readonly ShellCommand[]): void {
  const shapes = rounds.map(({ program, args, stdoutShows, stderrShows }) =>
    [program, stdoutShows, stderrShows, ...args.map(({ text }) => (text.startsWith("-") ? text : ""))].join(" "),
  );
  const areAlike = new Set(shapes).size === 1 && rounds.every(({ extensible, repeats }) => extensible && !repeats);
  const inOrder = !rounds.some(({ inBackground }) => inBackground);
  for (const [at, command] of rounds.entries()) {
    command.extensible = false;
    if (areAlike) command.round = { name: `${command.end?.offset} ${command.source}`, at, of: rounds.length, inOrder };
  }
}

export class Walk {
  readonly commands: ShellCommand[] = [];
  readonly functions = new Map<string, { body: SyntaxNode } & Pick<Place, "source" | "embedding">>();
  changes: FileChange | undefined;
  /** An `exit` came before, so the call may succeed without running the rest. */
  mayHaveExited = false;
  #allowance = REREAD_ALLOWANCE;

  /** Lets a walk that knows more take a program over. */
  follow?(start: Start): { printed?: Input } | undefined;

  wrote({ file, whole }: Output, printed: Input | undefined, place: Place): void {
    const content = whole && printed && !place.repeats ? { text: printed.text, known: printed.known } : undefined;
    this.changes = { path: pathIn(place.scope.folder, file.text), content, previous: this.changes };
  }

  code(source: string, place: Place): Input | undefined {
    const script = parse(source);
    const isSound = !script.errors?.length && !source.endsWith("\\");
    const embedding = isSound ? place.embedding : undefined;
    return this.node(script, inNewFrame({ ...place, source, embedding }, script.commands[0]));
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
        return this.node(
          node.command,
          node.background ? { ...inSubshell(place), ...STATUS_HIDDEN, inBackground: true } : place,
        );
      case "Pipeline":
        return this.#pipeline(node, place);
      case "AndOr":
        return void this.#chain(node, place);
      case "Subshell":
        return this.node(node.body, inNewFrame(inSubshell(place), node.body.commands[0]));
      case "BraceGroup":
        return this.node(node.body, place);
      case "Redirected": {
        const redirected = applyRedirects(node.redirects, place, this.expansion(place));
        for (const output of redirected.outputs) this.wrote(output, undefined, place);
        if (redirected.outputs.length > 0) this.changes = {};
        return this.node(node.command, redirected.place);
      }
      case "Function":
        return void this.functions.set(node.name.value, {
          body: node.body,
          source: place.source,
          embedding: place.embedding,
        });
      case "If":
        return void this.#if(node, place);
      case "CaseItem":
        return void this.#conditional(node.body, place);
      case "Coproc":
        return void forEachChild(node, (child) => this.node(child, { ...inSubshell(place), ...STATUS_HIDDEN }));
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

  #list(statements: readonly Statement[], outer: Place): Input | undefined {
    let printed: Input | undefined;
    let skip: Skip = "never";
    const start = this.commands.length;
    for (const [at, statement] of statements.entries()) {
      const place = skip === "never" ? outer : behindGate(outer, statement, ";", skip);
      const { exitsOnError } = place.scope;
      const own = this.commands.length;
      if (at < statements.length - 1) {
        // `set -e` lets a failure inside `a && b` pass.
        const successShows = place.successShows && exitsOnError && statement.command.type !== "AndOr";
        this.node(statement, { ...place, ...STATUS_HIDDEN, successShows });
        const stop = this.#stopSince(own, place, exitsOnError && this.#mayFail(statement.command, own));
        if (stop !== "never" && skip !== "unseen") skip = stop;
      } else {
        const exitCodeShows = place.exitCodeShows && !(exitsOnError && this.#mayHaveFailedSince(start));
        printed = this.node(statement, { ...place, exitCodeShows });
      }
    }
    return statements.length === 1 ? printed : undefined;
  }

  /** Whether the commands since `start` may have kept the rest of their list from running. */
  #stopSince(start: number, { successShows, repeats, isReread }: Place, mayAbort: boolean): Skip {
    const leaves = ({ program }: ShellCommand) =>
      program === "exit" || ((repeats || isReread) && /^(return|break|continue)$/.test(program));
    const exits = this.commands.slice(start).filter(leaves);
    if (exits.length === 0 && !mayAbort) return "never";
    const allFail = exits.every(
      ({ program, args }) => /^(exit|return)$/.test(program) && /^[1-9]/.test(args[0]?.text ?? ""),
    );
    return allFail && successShows ? "failing" : "unseen";
  }

  #if({ clause, then, elif, else: otherwise }: If, place: Place): void {
    this.#branch(clause, { ...place, ...STATUS_HIDDEN });
    this.#conditional(then, place);
    for (const other of elif) {
      this.#conditional(other.clause, { ...place, ...STATUS_HIDDEN });
      this.#conditional(other.then, place);
    }
    if (otherwise) this.#conditional(otherwise, place);
  }

  #conditional(body: CompoundList, place: Place): void {
    const [first] = body.commands;
    if (first) this.#branch(body, { ...behindGate(place, first, ";", "unseen"), exitCodeShows: false, isLast: false });
  }

  #chain({ commands, operators }: AndOr, outer: Place): void {
    const lastOr = operators.lastIndexOf("||");
    let after = outer.after;
    let mayHaveFailed = false;
    for (const [at, command] of commands.entries()) {
      const start = this.commands.length;
      const successShows = outer.successShows && at > lastOr;
      if (operators[at - 1] === "||") {
        after = outer.after;
        this.#branch(command, { ...behindGate(outer, command, "||", "unseen"), ...STATUS_HIDDEN, successShows });
        continue;
      }
      const place = mayHaveFailed ? behindGate(outer, command, "&&", successShows ? "failing" : "unseen") : outer;
      const isLast = place.isLast && at === commands.length - 1;
      const exitCodeShows = place.exitCodeShows && isLast && lastOr < 0 && !mayHaveFailed;
      this.node(command, { ...place, after, isLast, exitCodeShows, successShows });
      mayHaveFailed ||= this.#mayFail(command, start);
      const program = command.type === "Command" && this.commands.length > start && this.commands.at(-1)?.program;
      if (program && operators[at] === "&&") after = [...after.slice(-7), program];
    }
  }

  #pipeline({ commands, prefixes, operators }: Pipeline, outer: Place): Input | undefined {
    const place = prefixes.some(({ type }) => type === "Negation") ? { ...outer, ...STATUS_HIDDEN } : outer;
    const { pipefail } = place.scope;
    let stdin = place.stdin;
    for (const [at, command] of commands.entries()) {
      const piped = {
        ...STATUS_HIDDEN,
        successShows: place.successShows && pipefail,
        stdoutShows: false,
        stderrShows: place.stderrShows && operators[at] !== "|&",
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
        this.node(body, { ...place, isReread: true });
      }
    } else {
      place.scope.forget(name.value);
      this.#branch(body, { ...place, repeats: true });
    }
  }

  /** Code that may not run. */
  #branch(node: SyntaxNode, place: Place): void {
    const inner = { ...place, scope: new Scope(place.scope) };
    this.node(node, inner);
    place.scope.absorb(inner.scope, false);
  }

  #mayFail({ type }: SyntaxNode, start: number): boolean {
    return type !== "Command" || this.#mayHaveFailedSince(start);
  }

  #mayHaveFailedSince(start: number): boolean {
    return this.commands.slice(start).some(({ program }) => !HARDLY_FAIL.has(program));
  }
}

function inSubshell(place: Place): Place {
  return { ...place, scope: new Scope(place.scope), frame: undefined };
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
