import type { AndOr, Case, For, If, Statement, SyntaxNode, While } from "unbash";
import { expandArguments, expandWord } from "../../recognise/shell/expand.ts";
import type { Input, Place } from "../../recognise/shell/place.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import { both, either, type Truth } from "./conditions.ts";
import { literal } from "./disk.ts";
import type { FileWalk } from "./file-walk.ts";
import { globMatcher } from "./glob.ts";
import { patternOf } from "./words.ts";

// Lists, chains, conditions and loops, followed the way that they will go, and every way where that cannot be told.

/** For a loop that reads no input, such as one over a script's options. */
const MOST_ROUNDS = 20;
const ONLY_TESTS = /^(!\s*)?(\[|test\b|grep\b)/;

export function followList(walk: FileWalk, statements: readonly Statement[], place: Place): Input | undefined {
  const printed: (Input | undefined)[] = [];
  for (const statement of statements) {
    if (walk.leaving.has(place.scope)) break;
    printed.push(walk.node(statement, { ...place, successShows: false }));
    const isFailedCd =
      walk.status === false && place.source.startsWith("cd ", statement.pos) && statement.command.type === "Command";
    if (isFailedCd && place.scope.exitsOnError && !place.repeats) walk.leaving.set(place.scope, "exit");
  }
  return together(printed);
}

export function followChain(walk: FileWalk, { commands, operators }: AndOr, outer: Place): Input | undefined {
  const textAt = (at: number): string => outer.source.slice(commands[at]?.pos, commands[at]?.end);
  const printed: (Input | undefined)[] = [];
  let status: Truth = true;
  for (const [at, command] of commands.entries()) {
    const isOr = operators[at - 1] === "||";
    if (status === isOr || walk.leaving.has(outer.scope)) continue;
    const successShows = operators[at] === "&&" || (operators[at] === "||" && /exit|return|die/.test(textAt(at + 1)));
    const place = { ...outer, successShows };
    // Other programs are taken to succeed, so that a `cd` or an assignment after them counts.
    const isBranch = status === undefined && (isOr || ONLY_TESTS.test(textAt(at - 1)));
    printed.push(isBranch ? followMaybe(walk, command, place) : walk.node(command, place));
    if (status === undefined) walk.leaving.delete(outer.scope);
    status = (isOr ? either : both)(status, walk.status);
  }
  walk.status = status;
  return together(printed);
}

export function followIf(walk: FileWalk, { clause, then, elif, else: otherwise }: If, place: Place): void {
  const arms = [{ clause, body: then }, ...elif.map((arm) => ({ clause: arm.clause, body: arm.then }))];
  choose(
    walk,
    [
      ...arms.map((arm) => ({ body: arm.body, holds: () => clauseHolds(walk, arm.clause, place) })),
      ...(otherwise ? [{ body: otherwise, holds: () => true }] : []),
    ],
    place,
  );
}

export function followCase(walk: FileWalk, { word, items }: Case, place: Place): void {
  const expansion = walk.expansion(place);
  const { text, known } = expandWord(word, expansion);
  const isPlain = known && items.every(({ terminator = ";;" }) => terminator === ";;");
  const holds = ({ pattern }: Case["items"][number]): Truth =>
    pattern
      .map((one) => patternOf(one, expansion))
      .map((one) => (isPlain && one.known ? globMatcher(one.text).test(text) : undefined))
      .reduce(either, false);
  choose(
    walk,
    items.map((item) => ({ body: item.body, holds: () => holds(item) })),
    place,
  );
}

/** Takes the first arm that holds, and every arm before it that may. */
function choose(walk: FileWalk, arms: readonly { body: SyntaxNode; holds(): Truth }[], place: Place): void {
  let isSure = true;
  for (const { body, holds } of arms) {
    const truth = holds();
    if (truth === false) continue;
    isSure &&= truth === true;
    if (isSure) walk.node(body, place);
    else followMaybe(walk, body, place);
    if (truth) return;
  }
}

export function followFor(walk: FileWalk, { name, wordlist, body }: For, place: Place): void {
  const items = wordlist?.flatMap((word) => expandArguments(word, walk.expansion(place))) ?? place.scope.get("@") ?? [];
  for (const item of items) {
    place.scope.set(name.value, [item]);
    if (!item.known) followRepeated(walk, body, place);
    else if (!followRound(walk, body, place)) return;
  }
}

export function followWhile(walk: FileWalk, { kind, clause, body }: While, place: Place): void {
  const reads = /\bread\b/.test(place.source.slice(clause.pos, clause.end));
  for (let round = 0; reads || round < MOST_ROUNDS; round++) {
    const holds = clauseHolds(walk, clause, place);
    if (holds === undefined) break;
    if (holds !== (kind === "while") || !followRound(walk, body, place)) return;
  }
  followRepeated(walk, body, place);
}

/** Whether the loop goes on. */
function followRound(walk: FileWalk, body: SyntaxNode, place: Place): boolean {
  walk.node(body, place);
  const leaving = walk.leaving.get(place.scope);
  if (leaving === "break" || leaving === "continue") walk.leaving.delete(place.scope);
  return leaving === undefined || leaving === "continue";
}

/** The second round no longer knows what the first has changed. */
function followRepeated(walk: FileWalk, body: SyntaxNode, place: Place): void {
  followMaybe(walk, body, place);
  followMaybe(walk, body, place);
}

function clauseHolds(walk: FileWalk, clause: SyntaxNode, place: Place): Truth {
  // `repeats` keeps `set -e` from acting on a condition.
  walk.node(clause, { ...place, repeats: true });
  return walk.status;
}

function followMaybe(walk: FileWalk, node: SyntaxNode, place: Place): undefined {
  const scope = new Scope(place.scope);
  walk.node(node, { ...place, scope });
  if (walk.leaving.get(scope) !== "exit") place.scope.absorb(scope, false);
}

function together(printed: readonly (Input | undefined)[]): Input | undefined {
  if (printed.length === 1) return printed[0];
  return printed.every((one) => one?.known) ? literal(printed.map((one) => one?.text).join("")) : undefined;
}
