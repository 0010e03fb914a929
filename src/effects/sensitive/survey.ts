import type { Stats } from "node:fs";
import { join, relative, sep } from "node:path";
import { isWithin } from "../../system/is-within.ts";
import type { Original } from "../trash/keep.ts";
import { createPacer } from "../trash/pacer.ts";
import { foldersOf } from "../trash/paths.ts";
import { Disk, isMisread, type Loss, physical, TooMuch } from "./targets/disk.ts";
import type { Targets } from "./targets/targets.ts";
import { createAppraiser, type Surroundings, type Worth } from "./worth.ts";

const LONGEST_SURVEY_MS = 3000;
const MOST_DOUBTFUL = 1000;
/** What the guard itself rests on, in our home. */
const OUR_OWN = /^(trash|clawmend\.sqlite.*|host\.key|config\.yaml|)$/;

interface Tally {
  files: number;
  bytes: number;
}

export interface Root extends Tally {
  path: string;
  isFolder: boolean;
  /** False if the time ran out before its end. */
  isCounted: boolean;
}

/** The tally is of `precious`. */
export interface Survey extends Tally {
  /** Parents come before what is in them. */
  precious: Original[];
  /** To keep as far as there is room. */
  doubtful: Original[];
  /** What the call names, where anything precious lies in it. */
  roots: Root[];
  /** Targets that could not be worked out. */
  unknown: string[];
  /** There is more than was counted. */
  isCut: boolean;
  touchesOurs: boolean;
  onlyOverwrites: boolean;
}

/** Looks at what the call would destroy, for a bounded time, and lets other work in between. */
export async function surveyOf(
  { losses, unknown }: Targets,
  home: string,
  surroundings: Surroundings,
): Promise<Survey> {
  const disk = new Disk(performance.now() + LONGEST_SURVEY_MS);
  const appraiser = createAppraiser(disk, surroundings);
  const ours = physical(home, true);
  const deletes = losses.filter(({ extent }) => extent !== "content");
  const survey: Survey = {
    files: 0,
    bytes: 0,
    precious: [],
    doubtful: [],
    roots: [],
    unknown: [
      ...new Set(
        unknown.flatMap((one) => (appraiser.isSpare(one) ? [] : one.host ? `${one.host}:${one.path}` : one.path)),
      ),
    ],
    isCut: false,
    touchesOurs: deletes.some(({ path, extent }) =>
      isWithin(ours, path)
        ? OUR_OWN.test(relative(ours, path).split(sep)[0] ?? "")
        : extent === "tree" && isWithin(path, ours),
    ),
    onlyOverwrites: deletes.length === 0,
  };
  const seen = new Set<string>();
  const pace = createPacer();

  function statOf(path: string): Stats | undefined {
    const stats = disk.stat(path);
    if (!stats && isMisread(path)) survey.unknown.push(path);
    return stats;
  }

  async function visit(path: string, stats: Stats, worth: Worth, isTree: boolean, root: Tally): Promise<void> {
    if (worth === "spare" || seen.has(path) || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()))
      return;
    if (worth === "doubtful" && survey.doubtful.length >= MOST_DOUBTFUL) return;
    seen.add(path);
    survey[worth].push({ path, stats });
    for (const tally of worth === "precious" && !stats.isDirectory() ? [survey, root] : []) {
      tally.files++;
      tally.bytes += stats.size;
    }
    for (const { name } of isTree && stats.isDirectory() ? disk.list(path) : []) {
      await pace();
      const inner = join(path, name);
      const found = statOf(inner);
      if (found) await visit(inner, found, appraiser.ofInner(inner, found.isDirectory()), true, root);
    }
  }

  async function count(root: Root, isTree: boolean): Promise<Worth> {
    await pace();
    const stats = statOf(root.path);
    if (!stats) return "spare";
    root.isFolder = stats.isDirectory();
    const worth = appraiser.ofTarget(root.path, root.isFolder);
    await visit(root.path, stats, worth, isTree, root);
    root.isCounted = true;
    return worth;
  }

  function cutShort(error: unknown): Worth {
    if (!(error instanceof TooMuch)) throw error;
    survey.isCut = true;
    return "precious";
  }

  for (const { path, extent } of outermost(deletes)) {
    const root = { path, isFolder: false, isCounted: false, files: 0, bytes: 0 };
    // What comes after a cut is still named, or an approval would take what the owner never saw.
    if (survey.isCut || (await count(root, extent === "tree").catch(cutShort)) === "precious") survey.roots.push(root);
  }
  survey.unknown.push(...new Set(disk.denied.filter((path) => !appraiser.isSpare({ host: "", path }))));
  try {
    for (const { path, extent } of losses) {
      await pace();
      const stats = extent === "content" ? disk.stat(path) : undefined;
      if (stats?.size && stats.isFile() && appraiser.ofTarget(path, false) === "precious")
        await visit(path, stats, "doubtful", false, survey);
    }
  } catch {
    // An overwrite never holds a call up.
  }
  return survey;
}

/** Each path once, in order, without those that a tree takes along. */
function outermost(losses: readonly Loss[]): Loss[] {
  const trees = new Set(losses.filter(({ extent }) => extent === "tree").map(({ path }) => path));
  return [...new Set(losses.map(({ path }) => path))]
    .filter((path) => trees.size === 0 || !foldersOf(path).some((folder) => trees.has(folder)))
    .sort()
    .map((path) => ({ path, extent: trees.has(path) ? "tree" : "entry" }));
}
