import type { Command } from "unbash";
import { wordSet } from "../word-list.ts";
import { applyBuiltin, assign, onlyLooks, printedBy, setOptions } from "./builtins.ts";
import { expandArguments, expandValue, joined, type Token } from "./expand.ts";
import { fileAfter, pathIn } from "./files.ts";
import type { Reach } from "./gates.ts";
import { type Input, type Place, type ShellCommand, STATUS_HIDDEN } from "./place.ts";
import { applyRedirects } from "./redirects.ts";
import { embeddingOf } from "./rewrite.ts";
import { Scope } from "./scope.ts";
import type { Walk } from "./walk.ts";
import { type Unwrapped, unwrap } from "./wrappers.ts";

export const SHELLS = wordSet("sh bash zsh dash ash ksh");
/** Each level may parse its text again. */
export const DEEPEST = 16;

/** A command on its way through its wrappers. */
interface Invocation {
  source: string;
  written: readonly Token[];
  /** Variables that only this program gets. */
  environment: Scope;
}

/** A program or a wrapper that is about to start. */
export interface Start extends Invocation {
  program: string;
  path: Token;
  args: Token[];
  place: Place;
  /** Follows a command that it starts in turn. */
  runs(words: readonly Token[], place: Place): Input | undefined;
}

/** Follows one simple command of the tree, and returns what it prints if that is captured. */
export function runCommand(walk: Walk, node: Command, outer: Place): Input | undefined {
  const expansion = walk.expansion(outer);
  const written = node.name ? [node.name, ...node.args].flatMap((word) => expandArguments(word, expansion)) : [];
  const environment = node.name ? new Scope(outer.scope) : outer.scope;
  for (const prefix of node.prefix) {
    if (prefix.type === "Assignment") environment.set(prefix.name, expandValue(prefix, expansion), Boolean(node.name));
  }
  const { place, outputs } = applyRedirects(node.redirects, outer, expansion);
  const invocation = { source: place.source.slice(node.pos, node.end), written, environment };
  const printed = run(walk, written, invocation, outputs.length > 0 ? { ...place, captured: true } : place);
  for (const output of outputs) walk.wrote(output, printed, place);
  return printed;
}

function run(walk: Walk, words: readonly Token[], invocation: Invocation, place: Place): Input | undefined {
  const [path, ...args] = words;
  if (!path) return undefined;
  const program = programName(path.text);
  if (place.depth < DEEPEST) {
    const deeper = { ...place, depth: place.depth + 1 };
    const defined = words === invocation.written ? walk.functions.get(path.text) : undefined;
    if (defined && walk.mayReread(defined.body)) {
      const scope = new Scope(place.scope);
      scope.setParameters(args);
      const printed = walk.node(defined.body, {
        ...deeper,
        scope,
        frame: undefined,
        isReread: true,
        source: defined.source,
        embedding: defined.embedding,
      });
      place.scope.absorb(scope, true);
      return printed;
    }
    const runs = (inner: readonly Token[], within: Place) =>
      run(walk, inner, { ...invocation, environment: within.scope }, { ...within, depth: deeper.depth });
    const followed = walk.follow?.({ ...invocation, program, path, args, place, runs });
    if (followed) return followed.printed;
    if (program === "eval") return walk.code(joined(args, " ").text, { ...deeper, embedding: undefined });
    if (program === "trap") {
      const isSure = args.some(({ text }) => text === "EXIT");
      const reach: Reach = isSure ? place.reach : { ...place.reach, skip: "unseen", isGated: false };
      return walk.code(args[0]?.text ?? "", { ...deeper, ...STATUS_HIDDEN, reach, embedding: undefined });
    }
    const code = SHELLS.has(program) || program === "su" ? codeOfShell(args, place.stdin) : undefined;
    if (code) {
      const scope = new Scope(invocation.environment, true);
      const at = args.indexOf(code);
      setOptions(at < 0 ? args : args.slice(0, at), scope);
      if (at >= 0) scope.setParameters(args.slice(at + 2));
      if (at >= 0 && args.length > at + 1) scope.set("0", args.slice(at + 1, at + 2));
      const stdin = at < 0 ? undefined : place.stdin;
      return walk.code(code.text, {
        ...deeper,
        scope,
        stdin,
        embedding: at < 0 ? undefined : embeddingOf(code, place.embedding),
      });
    }
    const wrapped = unwrap(program, args);
    if (wrapped && (wrapped.command.length > 0 || wrapped.viaShell))
      return runWrapped(walk, wrapped, invocation, deeper);
  }
  walk.commands.push(describe(walk, path, args, invocation, place));
  applyBuiltin(program, args, place.scope);
  if (program === "exit" && (args[0]?.text ?? "0") === "0") walk.mayHaveExited = true;
  if (!onlyLooks(program, args)) walk.changes = {};
  return place.captured ? printedBy(program, args, place.stdin) : undefined;
}

function runWrapped(walk: Walk, wrapped: Unwrapped, invocation: Invocation, outer: Place): Input | undefined {
  const { host, repeats, detaches, viaShell, folder, assignments } = wrapped;
  const environment = host ? Object.assign(new Scope(() => undefined), { host }) : new Scope(invocation.environment);
  for (const assignment of assignments) assign(assignment, environment, true);
  if (folder) environment.changeFolder(folder);
  const place = { ...outer, ...(detaches ? STATUS_HIDDEN : {}) };
  if (host || viaShell) Object.assign(place, { embedding: undefined, exitCodeShows: false });
  if (repeats) Object.assign(place, { repeats, successShows: false, exitCodeShows: false, stdin: undefined });
  // What xargs and find fill in is unknown, so their input stands in for it.
  const fed = { text: `$(${outer.stdin?.text ?? "find"})`, known: false };
  const command = wrapped.command.map((token) =>
    repeats && token.text.includes("{}") ? { ...token, known: false } : token,
  );
  if (wrapped.appendsInput) command.push(fed);
  if (!viaShell)
    return run(
      walk,
      command,
      { ...invocation, environment },
      repeats && outer.stdin ? { ...place, stdin: fed } : place,
    );
  const inShell = { ...place, scope: new Scope(environment, true) };
  if (command.length > 0) return walk.code(joined(command, " ").text, inShell);
  return place.stdin ? walk.code("sh", inShell) : undefined;
}

/** The code after `-c`, or on the input of a shell that names no script. */
function codeOfShell(args: readonly Token[], stdin: Input | undefined): Token | undefined {
  const option = args.findIndex(({ text }) => /^-[a-z]+$/.test(text) && text.includes("c"));
  const script = args.findIndex(({ text }) => !text.startsWith("-") && /[./]/.test(text));
  if (option >= 0 && (script < 0 || option < script))
    return args.slice(option + 1).find(({ text }) => !text.startsWith("-"));
  const readsInput = args.every(({ text }) => text.startsWith("-") || text === "pipefail") || args[0]?.text === "-s";
  // Text that ends in a newline came from a here-document or an echo, not from a program that stands in for it.
  return readsInput && stdin && (stdin.known || stdin.text.endsWith("\n")) ? stdin : undefined;
}

/** Without its folder, and without the version that a package runner takes. */
function programName(path: string): string {
  if (/\s/.test(path) && path.includes("$(")) return path;
  return path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)@[\w.^~-]{1,40}$/, "");
}

function describe(walk: Walk, path: Token, args: Token[], invocation: Invocation, place: Place): ShellCommand {
  const { environment, source, written } = invocation;
  const { folder, readable, host } = environment;
  const { changes, commands } = walk;
  const { stdin, embedding } = place;
  const position = commands.length;
  const last = (args.at(-1) ?? path).word;
  const end = embedding && last && { offset: embedding.offset + last.end, escape: embedding.escape };
  const readFile = (file: string) => fileAfter(changes, pathIn(folder, file), readable);
  return {
    program: programName(path.text),
    path,
    args,
    written,
    source,
    cwd: readable ? folder : undefined,
    locate: (file) => (host ? `${host}:` : "") + pathIn(folder, file),
    variable: environment.snapshot(),
    get stdin() {
      return stdin?.file === undefined ? stdin : readFile(stdin.file);
    },
    stdinFile: stdin?.file,
    readFile,
    successShows: place.successShows && place.reach.skip !== "unseen" && !walk.mayHaveExited,
    successShowsIfRun: place.successShows && !walk.mayHaveExited,
    reach: place.reach,
    inBackground: place.inBackground,
    exitCodeShows: place.exitCodeShows && !walk.mayHaveExited,
    stdoutShows: place.stdoutShows,
    stderrShows: place.stderrShows,
    repeats: place.repeats,
    isLast: place.isLast,
    after: place.after,
    followsOtherWork: changes !== undefined,
    extensible: end !== undefined && !args.some(({ text }) => text === "--"),
    end,
    earlier: () => commands.slice(0, position),
  };
}
