import { type HttpSigns, isAlone } from "./http-signs.ts";

/** What comes before a status that a script or a pipe passes on. */
const LABEL = "(?:^|\\}|(?:http|status|code|failed|error)[ :=(]{0,3})";

/** The statuses that the caller's own `-w` printed, or none if this request's may not be among them. 0 is no response. */
export function writtenStatuses(signs: HttpSigns, output: string): number[] {
  const { statusFormat, exitCodeShows, stdoutShows, repeats } = signs;
  if (statusFormat === undefined) return [];
  // Only the text next to the status is matched, which keeps the search linear.
  const [left = [], right = []] = statusFormat
    .replaceAll("\\t", "\t")
    .split("%{http_code}")
    .map((side) => side.split(/%\{\w+\}/));
  const before = escaped(left.at(-1)).replace("\n", "^");
  const after = escaped(right[0]).replace("\n", "\\r?$");
  const isLast = exitCodeShows && stdoutShows && !repeats;
  // With nothing after it, a status runs into what the next command prints.
  if (!isLast && !isAlone(signs) && !(stdoutShows && after)) return [];
  const start = stdoutShows ? before : `(?:${LABEL}${before && `|${before}`})`;
  const pattern = new RegExp(`${start}(000|[1-5]\\d\\d)${after || "\\r?$"}`, "gim");
  const statuses = [...output.matchAll(pattern)].map(([, status]) => Number(status));
  return isLast ? statuses.slice(-1) : statuses;
}

function escaped(text = ""): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
