import { fingerprintSecrets } from "../../../journal/redact.ts";
import { hashOf } from "../../hash.ts";
import { reportFormat } from "../../outcome/http-report.ts";
import type { HttpSigns } from "../../outcome/http-signs.ts";
import { type CallContext, MOST_WRITES } from "../call.ts";
import type { Argument, CommandWrite, SimpleCommand } from "../simple-command.ts";
import { addressOf } from "./address.ts";
import { fieldText } from "./body.ts";
import { commandWrites, madeBy } from "./command-write.ts";
import { CURL, withoutExpandPrefix } from "./curl-options.ts";
import { curlRequests } from "./curl-request.ts";
import { curlVersion } from "./curl-version.ts";
import { last, named, type Option, readOptions, takesMoreOptions } from "./options.ts";
import type { HttpRequest } from "./request.ts";
import { urlsAmong } from "./urls.ts";

/** An older curl prints `%{stderr}` lines on stdout. */
const FIRST_WITH_STDERR = 763;
/** This one reports 0 bytes whatever it sent. */
const MISCOUNTS_BYTES = 807;

/** What holds for all of a command's groups of options. */
interface Curl {
  command: SimpleCommand;
  context: CallContext;
  /** The names of the options in any group. */
  given: ReadonlySet<string>;
  /** It has options that cannot be read. */
  isOpaque: boolean;
  /** It has one URL. */
  isSingle: boolean;
}

/** What stands between one `--next` and another. */
interface Group {
  options: Option[];
  urls: Argument[];
}

export function curlWrites(command: SimpleCommand, context: CallContext): CommandWrite[] {
  const all = readOptions(withoutExpandPrefix(command.args), CURL);
  if (last(all, "version", "help", "manual")) return [];
  const groups = splitAtNext(all).map((options) => ({ options, ...urlsAmong(named(options, "", "url")) }));
  const given = new Set(all.map(({ name }) => name));
  const isOpaque = given.has("config") || groups.some(({ hidesOptions }) => hidesOptions);
  const curl = { command, context, given, isOpaque, isSingle: groups.flatMap(({ urls }) => urls).length === 1 };
  const mayExtend = context.mayRewrite && !isOpaque && (command.extensible || (command.round && curl.isSingle));
  // What is appended applies to the last group alone.
  const open = mayExtend && takesMoreOptions(command.args, CURL) ? groups.at(-1) : undefined;
  const writes = groups.flatMap((group) => groupWrites(curl, group, group === open));
  return given.has("config") && writes.length === 0 ? [configWrite(command, all)] : writes;
}

function groupWrites(curl: Curl, { options, urls }: Group, isOpen: boolean): CommandWrite[] {
  const { command, context } = curl;
  const globs = !last(options, "globoff") && [...urls, ...named(options, "upload-file")].some(isGlob);
  const signs: HttpSigns = { ...signsOf(curl, options), ...(globs && { repeats: true }) };
  const takesKey = isOpen && urls.length === 1 && !globs;
  const headerArgs = takesKey ? (header: string, value: string) => ["-H", `${header}: ${value}`] : undefined;
  let report: ReturnType<typeof reportOf>;

  return curlRequests(command, options, urls.slice(0, MOST_WRITES)).flatMap((request, at) => {
    const scheme = /^([a-z\d]+):\/\//i.exec(request.url.text)?.[1]?.toLowerCase() ?? "http";
    if (/^smtps?$/.test(scheme)) return mailWrites(command, options, request, { ...signs, plain: true });
    if (/^(ftps?|sftp|scp|smbs?)$/.test(scheme))
      return commandWrites(command, context, request, { signs: { ...signs, plain: true } });
    if (!/^https?$/.test(scheme)) return [];

    const writes = commandWrites(command, context, request, { signs, headerArgs });
    if (!isOpen) return writes;
    return writes.map(({ write, extraArgs }) => {
      // Only a write is worth a look at curl's version, and the first asks for the report of them all.
      const isFirst = !report;
      report ??= reportOf(curl, options);
      const added = { ...report, ...transferSigns(curl, at, urls.length, globs) };
      const reported = { ...write, signs: { ...write.signs, ...added } };
      if (!report || !isFirst) return { write: reported, extraArgs };
      const format = reportFormat(report.tag, signs.follows);
      return { write: reported, extraArgs: (key: string) => [...(extraArgs?.(key) ?? []), "-w", format] };
    });
  });
}

/** Which line of the report is that of URL `at` among `count`. */
function transferSigns({ command, given }: Curl, at: number, count: number, globs: boolean): HttpSigns {
  const { round, repeats } = command;
  if (round) return { transfer: round.inOrder && !globs ? round.at : undefined, transfers: round.of, hasRounds: true };
  return count > 1 && !given.has("parallel") && !globs && !repeats ? { transfer: at, transfers: count } : {};
}

function splitAtNext(options: Option[]): Option[][] {
  const groups: Option[][] = [[]];
  for (const option of options) {
    if (option.name === "next") groups.push([]);
    else groups.at(-1)?.push(option);
  }
  return groups;
}

function isGlob({ text, known }: Argument): boolean {
  return known && /\{[^{},]*,[^{}]*\}|\[\w+-\w+(:\d+)?\]/.test(text);
}

function signsOf({ command, given, isOpaque, isSingle }: Curl, options: Option[]): HttpSigns {
  const isStdout = (option?: Option) => option?.text === "-" || option?.text === "/dev/stdout";
  const output = last(options, "output", "remote-name", "remote-name-all");
  const bodyDiverted = output !== undefined && !isStdout(output);
  const stderrShows = command.stderrShows && !given.has("stderr");
  const printsHead =
    (last(options, "include", "show-headers") && !bodyDiverted) || isStdout(last(options, "dump-header"));
  return {
    reader: "curl",
    stderrShows,
    bodyDiverted,
    printsHead: Boolean(printsHead),
    verbose: stderrShows && given.has("verbose"),
    printsErrors: stderrShows && (!given.has("silent") || given.has("show-error")),
    failsOnStatus: last(options, "fail", "fail-with-body") !== undefined,
    follows: isOpaque || last(options, "location", "location-trusted", "follow") !== undefined,
    retries: isOpaque || (last(options, "retry")?.text ?? "0") !== "0",
    statusFormat: statusFormatOf(last(options, "write-out")),
    ...(!isSingle && { exitCodeShows: false, successShows: false, amongOthers: true }),
  };
}

/** The line of the caller's own `-w` that prints the status. */
function statusFormatOf(writeOut?: Option): string | undefined {
  const lines = writeOut?.text.replaceAll("%{response_code}", "%{http_code}").split(/\\n|\n/) ?? [];
  const at = lines.findIndex((line) => line.includes("%{http_code}"));
  return at < 0
    ? undefined
    : fingerprintSecrets(`${at > 0 ? "\n" : ""}${lines[at]}${at < lines.length - 1 ? "\n" : ""}`);
}

function reportOf({ command, context, given }: Curl, options: Option[]) {
  if (!command.stderrShows || given.has("stderr") || last(options, "write-out")) return undefined;
  const version = curlVersion(context.env.PATH);
  if (!command.stdoutShows && (version ?? 0) < FIRST_WITH_STDERR) return undefined;
  const tag = hashOf(command.round ? command.round.name : command.args.map(({ text }) => text).join("\0")).slice(0, 4);
  return { tag, ...(version === MISCOUNTS_BYTES && { miscountsBytes: true }) };
}

function mailWrites(command: SimpleCommand, options: Option[], request: HttpRequest, signs: HttpSigns): CommandWrite[] {
  // With nothing to upload, curl only asks the server about the recipients.
  if (request.body === "") return [];
  const recipients = named(options, "mail-rcpt");
  const to = recipients.map(({ text }) => text.replace(/[<>]/g, "").toLowerCase());
  const write = {
    intent: "mail.send",
    target: [...new Set(to)].sort().join(","),
    payload: fieldText(request.body).replace(/^(date|message-id):.*\r?\n/gim, ""),
    ...(!(request.bodyKnown && recipients.every(({ known }) => known)) && { dependsOnLocalState: true }),
  };
  return [{ write: madeBy(command, write, signs) }];
}

function configWrite(command: SimpleCommand, all: Option[]): CommandWrite {
  const [url] = named(all, "", "url").map(({ text }) => addressOf(text));
  const target = url ? url.origin + url.path : `curl --config ${last(all, "config")?.text}`;
  const write = {
    intent: "http.send",
    target: fingerprintSecrets(target),
    payload: command.args.map(({ text }) => text).join(" "),
    onlyPossible: true,
    dependsOnLocalState: true,
  };
  return { write: madeBy(command, write, { reader: "curl", retries: true, follows: true }) };
}
