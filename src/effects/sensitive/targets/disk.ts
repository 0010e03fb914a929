import { type Dirent, lstatSync, opendirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, posix, resolve, sep } from "node:path";
import { isWithin } from "../../../system/is-within.ts";
import type { Argument } from "../../recognise/simple-command.ts";

const MOST_STEPS = 400_000;
const MOST_MOVES = 500;

/** Where a command stands. A shell's scope is one. */
export interface Site {
  folder: string;
  readable: boolean;
  host: string;
}

export interface Loss {
  /** With no link in it, unless it is one itself. */
  path: string;
  /** `tree` takes a folder's contents too. */
  extent: "tree" | "entry" | "content";
}

export interface Unknown {
  /** As far as it can be told, with any expansion as it was written. */
  path: string;
  host: string;
  script?: string;
}

export class TooMuch extends Error {
  override message = "there are too many files to look through";
}

/** The files as a call will find them, and what it will do to them. Every look is counted against a limit. */
export class Disk {
  readonly losses: Loss[] = [];
  readonly unknown: Unknown[] = [];
  /** What we may not look at, though `sudo` may delete it. */
  readonly denied: string[] = [];
  /** The script file that is being followed. */
  script: string | undefined;
  /** Which deletes go unreported if their targets cannot be worked out. */
  overlooks: "none" | "files" | "all" = "none";
  readonly #moves: { from: string; to: string }[] = [];
  readonly #links: { at: string; target: string }[] = [];
  /** Resolving a folder's links anew for each of its files would take most of the time. */
  readonly #folders = new Map<string, string>();
  readonly #deadline: number;
  readonly #toHost: (path: string) => string;
  #steps = 0;

  constructor(deadline: number, toHost = (path: string) => path) {
    this.#deadline = deadline;
    this.#toHost = toHost;
  }

  step(): void {
    if (++this.#steps > MOST_STEPS || performance.now() > this.#deadline) throw new TooMuch();
  }

  /** Not normalised: the system follows a link before the `..` that comes after it. */
  locate({ folder, readable, host }: Site, { text, known }: Argument): string | undefined {
    if (!known || host) return undefined;
    if (!readable && !isAbsolute(text)) return undefined;
    const path = this.#toHost(isAbsolute(text) ? text : `${folder}${sep}${text}`);
    const link = this.#links.findLast(({ at }) => normalize(path).startsWith(at + sep));
    return link ? link.target + normalize(path).slice(link.at.length) : path;
  }

  stat(path: string, followsLink = false): Stats | undefined {
    this.step();
    return this.#look(path, (real) => (followsLink ? statSync : lstatSync)(real, { throwIfNoEntry: false }));
  }

  /** In the folder's own order, as `find` has it. */
  list(folder: string): Dirent[] {
    const entries: Dirent[] = [];
    this.#look(folder, (real) => {
      using opened = opendirSync(real, { bufferSize: 256 });
      for (let entry = opened.readSync(); entry; entry = opened.readSync()) {
        this.step();
        entries.push(entry);
      }
    });
    return entries;
  }

  names(folder: string): string[] {
    const arrived = this.#moves
      .filter(({ to }) => dirname(to) === physical(folder, true))
      .map(({ to }) => basename(to));
    return [...new Set([...this.list(folder).map(({ name }) => name), ...arrived])];
  }

  delete(site: Site, target: Argument, extent: Loss["extent"] | "file"): void {
    if (target.known && target.text === "") return;
    const path = this.locate(site, target);
    if (path === undefined) this.cannotTell(site, target.text, extent === "tree");
    else if (extent !== "file") this.lose(path, extent);
    else if (!this.stat(path)?.isDirectory()) this.lose(path, "entry");
  }

  /** What cannot be worked out here is let be: it is no delete. */
  overwrite(site: Site, target: Argument): void {
    const path = this.locate(site, target);
    if (path !== undefined) this.lose(path, "content");
  }

  lose(located: string, extent: Loss["extent"]): void {
    this.step();
    const followsLast = extent === "content" || /[\\/]\.{0,2}$/.test(located);
    const path = followsLast
      ? physical(located, true)
      : join(this.#physicalFolder(dirname(located)), basename(located));
    const broughtIn = extent === "tree" ? this.#moves.filter(({ to }) => isWithin(path, to)) : [];
    for (const lost of new Set([path, this.#origin(path), ...broughtIn.map(({ from }) => from)])) {
      this.losses.push({ path: lost, extent });
    }
  }

  cannotTell({ folder, host }: Site, text: string, isTree = true): void {
    if (this.overlooks === "all" || (this.overlooks === "files" && !isTree)) return;
    this.unknown.push({ host, script: this.script, path: /^[/$~`]/.test(text) ? text : posix.join(folder, text) });
  }

  /** So that a later delete of the new place is known to take what is in the old one now. */
  move(from: string, to: string): void {
    if (this.#moves.length < MOST_MOVES) this.#moves.push({ from: this.#origin(physical(from)), to: physical(to) });
  }

  /** So that a later path through a link that the call makes is followed. */
  link(at: string, target: string): void {
    if (this.#links.length < MOST_MOVES) this.#links.push({ at: resolve(at), target: resolve(dirname(at), target) });
  }

  #physicalFolder(folder: string): string {
    const real = this.#folders.get(folder) ?? physical(folder, true);
    this.#folders.set(folder, real);
    return real;
  }

  #look<Result>(path: string, work: (real: string) => Result): Result | undefined {
    try {
      return work(this.#origin(path));
    } catch (error) {
      if (error instanceof TooMuch) throw error;
      if (/^(EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? "")) this.denied.push(path);
      return undefined;
    }
  }

  #origin(path: string): string {
    if (this.#moves.length === 0) return path;
    const real = physical(path);
    const move = this.#moves.findLast(({ to }) => isWithin(to, real));
    return move ? move.from + real.slice(move.to.length) : path;
  }
}

/** With the links in its folders resolved, as far as they exist. */
export function physical(path: string, followsLast = false): string {
  try {
    if (followsLast) return realpathSync.native(path);
  } catch {
    // Its folder may still exist.
  }
  return dirname(path) === path ? path : join(physical(dirname(path), true), basename(path));
}

/** Node cannot name a file again whose name is not UTF-8. */
export function isMisread(path: string): boolean {
  return path.includes("\uFFFD");
}

export function literal(text: string): Argument {
  return { text, known: true };
}
