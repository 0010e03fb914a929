import type { Redirection } from "unbash";
import type { Argument } from "../simple-command.ts";
import { type Expansion, expandHereDoc, expandWord } from "./expand.ts";
import type { Place } from "./place.ts";

export interface Output {
  file: Argument;
  /** The file then holds just what the command prints. */
  whole: boolean;
  appends: boolean;
}

export interface Redirected {
  place: Place;
  outputs: Output[];
}

export function applyRedirects(redirects: readonly Redirection[], outer: Place, expansion: Expansion): Redirected {
  if (redirects.length === 0) return { place: outer, outputs: [] };
  const place = { ...outer };
  const outputs: Output[] = [];
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      place.stdin = expandHereDoc(redirect, expansion);
      continue;
    }
    if (!redirect.target) continue;
    const { text, known } = expandWord(redirect.target, expansion);
    const { operator, descriptor } = redirect;
    if (operator === "<<<") place.stdin = { text: `${text}\n`, known };
    else if (operator === "<") place.stdin = { text, known: false, file: known ? text : undefined };
    if (operator.startsWith("<")) continue;

    const copied = operator === ">&" && /^[\d-]$/.test(text) ? text : STREAM_FILES.get(text);
    const shows = (copied === "1" && place.stdoutShows) || (copied === "2" && place.stderrShows);
    const from = descriptor?.type === "FileDescriptor" ? descriptor.value : 1;
    const both = operator.startsWith("&") || (operator === ">&" && !copied && !descriptor);
    if (from === 1) place.stdoutShows = shows;
    if (from === 2 || both) place.stderrShows = shows;
    if (copied || text === "/dev/null") continue;
    outputs.push({ file: { text, known }, whole: from === 1 && operator === ">", appends: operator.endsWith(">>") });
  }
  return { place, outputs };
}

const STREAM_FILES = new Map([
  ["/dev/stdout", "1"],
  ["/dev/stderr", "2"],
]);
