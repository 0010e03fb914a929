import { join, resolve } from "node:path";
import ignore from "ignore";
import { findRepository, type Repository } from "../../recognise/programs/git-repository.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { asLines, type Command, getopt, type Options } from "./command.ts";
import { type Disk, literal, physical } from "./disk.ts";
import { ignoredIn, nameIn, readIndex } from "./git-index.ts";
import { globMatcher, isGlob } from "./glob.ts";

interface GitCall extends Options {
  verb: string;
  /** Those of `-C`. */
  folders: Argument[];
}

function readCall(args: readonly Argument[]): GitCall {
  const at = args.findIndex(({ text }, index) => !text.startsWith("-") && !/^-[Cc]$/.test(args[index - 1]?.text ?? ""));
  const folders = getopt(args.slice(0, at), "C c").values("C");
  return { verb: args[at]?.text ?? "", folders, ...getopt(args.slice(at + 1), "e exclude s source b B") };
}

/** What a git command does to files in the working tree, if it destroys any. */
export function gitHarm(args: readonly Argument[]): "delete" | "overwrite" | undefined {
  const { verb, has, operands } = readCall(args);
  if (has("n", "dry-run", "h", "help")) return undefined;
  const isForced = has("f", "force", "discard-changes");
  if (verb === "clean" || (verb === "rm" && !has("cached"))) return "delete";
  if (verb === "worktree") return operands[0]?.text === "remove" ? "delete" : undefined;
  const discards =
    (verb === "reset" && has("hard")) ||
    (verb === "restore" && (!has("S", "staged") || has("W", "worktree"))) ||
    (verb === "checkout" && (isForced || !has("b", "B"))) ||
    (verb === "switch" && isForced);
  return discards ? "overwrite" : undefined;
}

/** Read from the repository's files, since the plugin starts no process. */
export function followGit({ args, disk, environment }: Command): void {
  const harm = gitHarm(args);
  if (!harm) return;
  const call = readCall(args);
  const { verb, operands } = call;
  const site = siteOf(call, environment);
  if (verb === "worktree") {
    for (const folder of operands.slice(1)) removeWorktree(disk, site, folder, call.has("f", "force"));
    return;
  }

  const here = disk.locate(site, literal("."));
  const isElsewhere = args.some(({ text }) => /^--(git-dir|work-tree|pathspec-from-file)/.test(text));
  if (!here || isElsewhere || operands.some(({ known }) => !known)) {
    if (harm === "delete") disk.cannotTell(site, operands.find(({ known }) => !known)?.text ?? "*");
    return;
  }
  const folder = physical(here, true);
  const repository = disk.stat(folder) && findRepository(folder);
  if (!repository) return;
  const isWhole = harm === "overwrite" && (verb === "reset" || call.has("f", "force", "discard-changes"));
  const specs = operands.length === 0 && verb === "clean" ? ["."] : operands.map(({ text }) => text);
  const isNamed = isWhole ? () => true : pathspec(repository, folder, specs);

  if (verb === "clean") clean(disk, repository, call, isNamed);
  else loseTracked(disk, repository, verb === "rm", isNamed);
}

/** What `git rev-parse --show-toplevel` prints. */
export function printTopLevel({ args, disk, environment }: Command): string | undefined {
  const call = readCall(args);
  if (call.verb !== "rev-parse" || !call.has("show-toplevel") || !call.hasOnly("show-toplevel")) return undefined;
  const here = disk.locate(siteOf(call, environment), literal("."));
  const repository = here && disk.stat(here) && findRepository(physical(here, true));
  return repository ? asLines([repository.root]) : undefined;
}

function siteOf({ folders }: GitCall, environment: Scope): Scope {
  const site = new Scope(environment);
  for (const folder of folders) site.changeFolder(folder);
  return site;
}

/** Unforced, git refuses to lose a change, yet takes ignored files such as `.env` along. */
function removeWorktree(disk: Disk, site: Scope, folder: Argument, isForced: boolean): void {
  const path = disk.locate(site, folder);
  const repository = path && disk.stat(`${path}/.git`)?.isFile() && findRepository(physical(path, true));
  if (isForced) disk.delete(site, folder, "tree");
  else if (repository) clean(disk, repository, getopt([literal("-dX")]), () => true);
}

function loseTracked(disk: Disk, repository: Repository, isRemoved: boolean, isNamed: (name: string) => boolean): void {
  // Staged changes match the index, but are newer than the last commit.
  const committedAt = disk.stat(join(repository.folder, "logs/HEAD"))?.mtimeMs ?? 0;
  for (const [name, tracked] of readIndex(repository)) {
    if (!isNamed(name)) continue;
    const path = join(repository.root, name);
    const { size, mtimeMs = 0 } = disk.stat(path) ?? {};
    if (isRemoved) disk.lose(path, "tree");
    else if (size !== tracked.size || Math.abs(mtimeMs - tracked.mtimeMs) > 1 || mtimeMs > committedAt)
      disk.lose(path, "content");
  }
}

/** Magic such as `:!keep` is taken to name everything. */
function pathspec(repository: Repository, folder: string, specs: readonly string[]): (name: string) => boolean {
  const tests = specs.map((spec) => {
    const full = spec.startsWith(":") ? "" : nameIn(repository, resolve(folder, spec));
    const matcher = isGlob(spec) ? globMatcher(full) : undefined;
    return (name: string) => full === "" || `${name}/`.startsWith(`${full}/`) || matcher?.test(name) === true;
  });
  return (name) => tests.some((test) => test(name));
}

function clean(
  disk: Disk,
  repository: Repository,
  { has, values, operands }: Options,
  isNamed: (name: string) => boolean,
): void {
  const tracked = readIndex(repository);
  const trackedFolders = new Set<string>();
  for (const name of tracked.keys())
    for (const { index } of name.matchAll(/\//g)) trackedFolders.add(name.slice(0, index));
  const byRules = has("x") ? () => false : ignoredIn(repository);
  const byOption = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    values("e", "exclude").map(({ text }) => text),
  );
  const takesFolders = has("d") || operands.length > 0;

  function visit(prefix: string): void {
    for (const entry of disk.list(join(repository.root, prefix))) {
      const name = prefix + entry.name;
      if (entry.name === ".git" || tracked.has(name)) continue;
      const [path, isFolder] = [join(repository.root, name), entry.isDirectory()];
      const isIgnored = byRules(isFolder ? `${name}/` : name) || byOption.ignores(isFolder ? `${name}/` : name);
      if (!isFolder) {
        if (isIgnored === has("X") && isNamed(name)) disk.lose(path, "entry");
      } else if (trackedFolders.has(name)) visit(`${name}/`);
      else if (isIgnored && !has("X")) continue;
      else if (
        takesFolders &&
        isNamed(name) &&
        (isIgnored || (has("x") && !has("e", "exclude")) || (!has("X") && disk.stat(join(path, ".git"))))
      )
        disk.lose(path, "tree");
      else if (takesFolders || has("X") || !isNamed(name)) visit(`${name}/`);
    }
  }
  visit("");
}
