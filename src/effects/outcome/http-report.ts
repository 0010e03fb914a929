import { type HttpSigns, isAlone } from "./http-signs.ts";

/** What curl says of one transfer in the line that we ask it for. */
export interface Report {
  /** 0 if no response came. */
  status: number;
  sent: boolean;
  redirects: number;
  /** The last request, after any redirects, still had a body. */
  keptBody: boolean;
}

const LINE =
  /^\[clawmend (\w{1,16}): HTTP (\d{3}), (\d{1,20}) bytes sent(?:, (\d{1,9}) redirects, (\d{1,20}) uploaded)?\]\r?$/gm;
const LINE_START = /\[clawmend (\w{1,16}): HTTP (\d{3}),/g;
const LINE_END = / (\d{3}), \d{1,20} bytes sent[,\]]/g;

/** The value for curl's `-w`. It reaches no server, so an echo cannot hold the line that it prints. */
export function reportFormat(tag: string, follows = false): string {
  const redirects = follows ? ", %{num_redirects} redirects, %{size_upload} uploaded" : "";
  return `%{stderr}\\n[clawmend ${tag}: HTTP %{http_code}, %{size_request} bytes sent${redirects}]\\n`;
}

export function reportsIn(output: string, signs: HttpSigns): Report[] {
  if (signs.tag === undefined) return [];
  const whole = [...output.matchAll(LINE)]
    .filter((line) => line[1] === signs.tag)
    .map(([, , status, sent, redirects = 0, uploaded]) => ({
      status: Number(status),
      sent: sent !== "0",
      redirects: Number(redirects),
      keptBody: uploaded !== "0",
    }));
  return whole.length > 0 && !signs.repeats ? whole : [...whole, ...tornReports(output.replace(LINE, ""), signs)];
}

/** curl writes the line a character at a time, so what a pipe passes on of the body can land inside it. */
function tornReports(rest: string, signs: HttpSigns): Report[] {
  const starts = [...rest.matchAll(LINE_START)].filter(([, tag]) => tag === signs.tag).map(([, , status]) => status);
  const ends = [...rest.matchAll(LINE_END)].map(([, status]) => status);
  // Every round of a loop has to be accounted for, even if its status is lost.
  const lost = signs.repeats && rest.split(" bytes sent").length - 1 > starts.length ? [0] : [];
  const statuses = starts.length === 0 && isAlone(signs) ? ends : [...starts, ...lost];
  const redirects = signs.follows && !(statuses.length === 1 && rest.includes(" 0 redirects")) ? 1 : 0;
  return statuses.map((status) => ({ status: Number(status), sent: true, redirects, keptBody: false }));
}

/**
 * The output without the lines. Where each line follows a body, as it does unless stdout and stderr overtook one
 * another, it is narrowed to what came between the line with this tag and the one before.
 */
export function textOfTransfer(output: string, { tag, stdoutShows, transfer, transfers }: HttpSigns): string {
  const lines = [...output.matchAll(LINE)];
  const texts = lines.map((line, at) => {
    const previous = lines[at - 1];
    return output.slice(previous ? previous.index + previous[0].length : 0, line.index);
  });
  const tagged = texts.filter((_, at) => stdoutShows && lines[at]?.[1] === tag);
  const own = tagged.filter((_, at) => tagged.length !== transfers || at === (transfer ?? at));
  return own.length > 0 && texts.every((text) => text.trim()) ? own.join("\n") : output.replace(LINE, "");
}
