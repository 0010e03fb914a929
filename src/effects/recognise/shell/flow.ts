import type { AndOr, CompoundList, For, If, Pipeline, Statement, SyntaxNode } from "unbash";
import { HARDLY_FAIL } from "./builtins.ts";
import { expandArguments } from "./expand.ts";
import { behindGate, type Skip } from "./gates.ts";
import { type Input, type Place, type ShellCommand, STATUS_HIDDEN } from "./place.ts";
import { Scope } from "./scope.ts";
import type { Walk } from "./walk.ts";

// Lists, chains, pipes, conditions and loops: whether each part runs, and whether the call's exit code shows it.

const LONGEST_UNROLLED_LOOP = 30;

export function followList(walk: Walk, statements: readonly Statement[], outer: Place): Input | undefined {
  let printed: Input | undefined;
  let skip: Skip = "never";
  const start = walk.commands.length;
  for (const [at, statement] of statements.entries()) {
    const place = skip === "never" ? outer : behindGate(outer, statement, ";", skip);
    const { exitsOnError } = place.scope;
    const own = walk.commands.length;
    if (at < statements.length - 1) {
      // `set -e` lets a failure inside `a && b` pass.
      const successShows = place.successShows && exitsOnError && statement.command.type !== "AndOr";
      walk.node(statement, { ...place, ...STATUS_HIDDEN, successShows });
      const stop = stopSince(walk, own, place, exitsOnError && mayFail(walk, statement.command, own));
      if (stop !== "never" && skip !== "unseen") skip = stop;
    } else {
      const exitCodeShows = place.exitCodeShows && !(exitsOnError && mayHaveFailedSince(walk, start));
      printed = walk.node(statement, { ...place, exitCodeShows });
    }
  }
  return statements.length === 1 ? printed : undefined;
}

/** Whether the commands since `start` may have kept the rest of their list from running. */
function stopSince(walk: Walk, start: number, { successShows, repeats, isReread }: Place, mayAbort: boolean): Skip {
  const leaves = ({ program }: ShellCommand) =>
    program === "exit" || ((repeats || isReread) && /^(return|break|continue)$/.test(program));
  const exits = walk.commands.slice(start).filter(leaves);
  if (exits.length === 0 && !mayAbort) return "never";
  const allFail = exits.every(
    ({ program, args }) => /^(exit|return)$/.test(program) && /^[1-9]/.test(args[0]?.text ?? ""),
  );
  return allFail && successShows ? "failing" : "unseen";
}

export function followChain(walk: Walk, { commands, operators }: AndOr, outer: Place): void {
  const lastOr = operators.lastIndexOf("||");
  let after = outer.after;
  let mayHaveFailed = false;
  for (const [at, command] of commands.entries()) {
    const start = walk.commands.length;
    const successShows = outer.successShows && at > lastOr;
    if (operators[at - 1] === "||") {
      after = outer.after;
      followBranch(walk, command, { ...behindGate(outer, command, "||", "unseen"), ...STATUS_HIDDEN, successShows });
      continue;
    }
    const place = mayHaveFailed ? behindGate(outer, command, "&&", successShows ? "failing" : "unseen") : outer;
    const isLast = place.isLast && at === commands.length - 1;
    const exitCodeShows = place.exitCodeShows && isLast && lastOr < 0 && !mayHaveFailed;
    walk.node(command, { ...place, after, isLast, exitCodeShows, successShows });
    mayHaveFailed ||= mayFail(walk, command, start);
    const program = command.type === "Command" && walk.commands.length > start && walk.commands.at(-1)?.program;
    if (program && operators[at] === "&&") after = [...after.slice(-7), program];
  }
}

export function followPipeline(
  walk: Walk,
  { commands, prefixes, operators }: Pipeline,
  outer: Place,
): Input | undefined {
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
    const printed = walk.node(command, { ...(commands.length > 1 ? inSubshell(place) : place), ...role, stdin });
    stdin = printed ?? { text: place.source.slice(command.pos, command.end), known: false };
  }
  return stdin;
}

export function followLoop(walk: Walk, { name, wordlist, body }: For, outer: Place): void {
  const place = { ...outer, ...STATUS_HIDDEN };
  const items = wordlist?.flatMap((word) => expandArguments(word, walk.expansion(place))) ?? [];
  const code = place.source.slice(body.pos, body.end);
  // A loop that ignores its variable or breaks out is a retry, and stands for one write.
  const isOneEach =
    (code.includes(`$${name.value}`) || code.includes(`\${${name.value}`) || code.includes("<<")) &&
    !/\b(break|exit|return)\b/.test(code);
  const isListed = items.length > 0 && items.length <= LONGEST_UNROLLED_LOOP && items.every(({ known }) => known);
  if (isOneEach && isListed && walk.mayReread(body, items.length)) {
    for (const item of items) {
      place.scope.set(name.value, [item]);
      walk.node(body, { ...place, isReread: true });
    }
  } else {
    place.scope.forget(name.value);
    followBranch(walk, body, { ...place, repeats: true });
  }
}

export function followConditional(walk: Walk, body: CompoundList, place: Place): void {
  const [first] = body.commands;
  if (first)
    followBranch(walk, body, { ...behindGate(place, first, ";", "unseen"), exitCodeShows: false, isLast: false });
}

/** Code that may not run. */
export function followBranch(walk: Walk, node: SyntaxNode, place: Place): void {
  const inner = { ...place, scope: new Scope(place.scope) };
  walk.node(node, inner);
  place.scope.absorb(inner.scope, false);
}

function mayFail(walk: Walk, { type }: SyntaxNode, start: number): boolean {
  return type !== "Command" || mayHaveFailedSince(walk, start);
}

function mayHaveFailedSince(walk: Walk, start: number): boolean {
  return walk.commands.slice(start).some(({ program }) => !HARDLY_FAIL.has(program));
}

export function followIf(walk: Walk, { clause, then, elif, else: otherwise }: If, place: Place): void {
  followBranch(walk, clause, { ...place, ...STATUS_HIDDEN });
  followConditional(walk, then, place);
  for (const other of elif) {
    followConditional(walk, other.clause, { ...place, ...STATUS_HIDDEN });
    followConditional(walk, other.then, place);
  }
  if (otherwise) followConditional(walk, otherwise, place);
}

export function inSubshell(place: Place): Place {
  return { ...place, scope: new Scope(place.scope), frame: undefined };
}
