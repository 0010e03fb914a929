import type { Stats } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Original } from "../trash/keep.ts";
import { isWithin } from "../trash/paths.ts";
import { Disk, isMisread, type Loss, physical, TooMuch } from "./targets/disk.ts";
import type { Targets } from "./targets/targets.ts";
import { createAppraiser, type Surroundings, type Worth } from "./worth.ts";

const LONGEST_SURVEY_MS = 3000;
const BETWEEN_YIELDS = 500;
const MOST_DOUBTFUL = 1000;
/** What the guard itself rests on, in our home. */
const OUR_OWN = /^(trash|clawmend\.sqlite.*|host\.key|config\.yaml|)$/;

export interface Tally {
  files: number;
  bytes: number;
}

/** The tally is of `precious`. */
export interface Survey extends Tally {
  /** Parents come before what is in them. */
  precious: Original[];
  /** To keep as far as there is room. */
  doubtful: Original[];
  /** What the call names, where anything precious lies in it. */
  roots: (Tally & { path: string; isFolder: boolean })[];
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

  function statOf(path: string): Stats | undefined {
    const stats = disk.stat(path);
    if (!stats && isMisread(path)) survey.unknown.push(path);
    return stats;
  }

  async function visit(path: string, stats: Stats, worth: Worth, isTree: boolean, root: Tally): Promise<void> {
    if (worth === "spare" || seen.has(path) || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()))
      return;
    if (worth === "doubtful" && survey.doubtful.length >= MOST_DOUBTFUL) return;
    if (seen.add(path).size % BETWEEN_YIELDS === 0) await yieldToOthers();
    survey[worth].push({ path, stats });
    for (const tally of worth === "precious" && !stats.isDirectory() ? [survey, root] : []) {
      tally.files++;
      tally.bytes += stats.size;
    }
    for (const { name } of isTree && stats.isDirectory() ? disk.list(path) : []) {
      const inner = join(path, name);
      const found = statOf(inner);
      if (found) await visit(inner, found, appraiser.ofInner(inner, found.isDirectory()), true, root);
    }
  }

  try {
    for (const { path, extent } of outermost(deletes)) {
      const stats = statOf(path);
      if (!stats) continue;
      const isFolder = stats.isDirectory();
      const [root, worth] = [{ path, isFolder, files: 0, bytes: 0 }, appraiser.ofTarget(path, isFolder)];
      if (worth === "precious") survey.roots.push(root);
      await visit(path, stats, worth, extent === "tree", root);
    }
  } catch (error) {
    if (!(error instanceof TooMuch)) throw error;
    survey.isCut = true;
  }
  survey.unknown.push(...new Set(disk.denied.filter((path) => !appraiser.isSpare({ host: "", path }))));
  try {
    for (const { path, extent } of losses) {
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
  const isInTree = (path: string): boolean =>
    dirname(path) !== path && (trees.has(dirname(path)) || isInTree(dirname(path)));
  return [...new Set(losses.map(({ path }) => path))]
    .filter((path) => !isInTree(path))
    .sort()
    .map((path) => ({ path, extent: trees.has(path) ? "tree" : "entry" }));
}
