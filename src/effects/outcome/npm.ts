import type { CallResult, Outcome, Signs } from "../write.ts";
import {
  confirmed,
  findLine,
  LOST_CONTACT,
  linesOf,
  unknown,
  unlessErrorsHidden,
  wasCut,
  wouldShowSuccess,
} from "./evidence.ts";

const PUBLISHED = /^ ?\+ (@?[^\s@]+@\d\S*)$|^success (Published)\.|(Package archive published)/;
const REFUSED =
  /^npm (error|ERR!) code (E40[0-5]|E413|E422|ENEEDAUTH|EOTP|EPRIVATE|EUSAGE|EJSONPARSE|ENOENT|ENOTFOUND|EAI_AGAIN|ECONNREFUSED)$|ERR_PNPM_(GIT_|NO_IMPORTER|PRIVATE)|No authentication configured|missing authentication|You must specify a tag/;
/** npm repeats a request whose answer was lost, so the version that is in the way may be this call's own. */
const ALREADY_THERE = /cannot publish over|EPUBLISHCONFLICT|code E409/i;
const FAILURE = /^npm (error|ERR!)|ERR_PNPM|^error\b|Failed with errors/;
/** What npm prints once it has packed the files, or when a request fails. */
const REACHED_UPLOAD = /^npm (notice|(error|ERR!) (code [A-Z]|network))|ERR_PNPM|YN0\d{3}/;

export function npmOutcome(signs: Signs, result: CallResult): Outcome {
  const lines = linesOf(result);
  const published = PUBLISHED.exec(lines.findLast((line) => PUBLISHED.test(line)) ?? "");
  if (result.ending === "succeeded" && signs.successShows) return confirmed(published?.[1]);
  const isOwn = signs.shellAlone !== false && !signs.repeats && !signs.many;
  if (published && isOwn && (signs.release === undefined || !published[1] || published[1] === signs.release))
    return confirmed(published[1]);
  if (wasCut(result)) return unknown(result);

  const conflict = findLine(lines, ALREADY_THERE);
  const doubt = findLine(lines, LOST_CONTACT);
  // Before it packs, npm asks the registry for its versions and stops by itself, with no code.
  const refusal = conflict
    ? findLine(lines, /^npm (error|ERR!) code /)
      ? undefined
      : conflict
    : findLine(lines, REFUSED);
  const isPublishSpeaking = !(signs.workFollows || signs.looseWorkPrecedes) || wouldShowSuccess(signs, result);
  if (refusal && isOwn && isPublishSpeaking && !published && !doubt) return { is: "absent", reason: refusal };
  const failure = conflict ?? refusal ?? findLine(lines, FAILURE);
  if (result.ending === "succeeded" && !failure)
    return published ? confirmed() : unlessErrorsHidden(signs, confirmed());
  if (result.ending === "succeeded") return unknown(result, failure);
  const wouldHaveSpoken =
    signs.shellProgram === "npm" && signs.isLast && signs.stderrShows && !signs.quiet && result.exitCode !== undefined;
  const neverRan =
    wouldHaveSpoken &&
    isOwn &&
    !published &&
    lines.some((line) => /^> \S+ \S+$/.test(line)) &&
    !findLine(lines, REACHED_UPLOAD);
  return neverRan ? { is: "absent", reason: "a script failed before the upload" } : unknown(result, failure);
}
