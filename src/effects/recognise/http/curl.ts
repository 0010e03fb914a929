import { fingerprintSecrets } from "../../../journal/redact.ts";
import { hashOf } from "../../hash.ts";
import { reportFormat } from "../../outcome/http-report.ts";
import type { HttpSigns } from "../../outcome/http-signs.ts";
import type { CallContext } from "../call.ts";
import type { Argument, CommandWrite, SimpleCommand } from "../simple-command.ts";
import { addressOf } from "./address.ts";
import { fieldText } from "./body.ts";
import { commandWrites, madeBy } from "./command-write.ts";
import { CURL, withoutExpandPrefix } from "./curl-options.ts";
import { curlRequest } from "./curl-request.ts";
import { curlVersion } from "./curl-version.ts";
import { last, named, type Option, readOptions, takesMoreOptions } from "./options.ts";
import type { HttpRequest } from "./request.ts";
import { urlsAmong } from "./urls.ts";

/** An older curl prints `%{stderr}` lines on stdout. */
const FIRST_WITH_STDERR = 763;
/** This one reports 0 bytes whatever it sent. */
const MISCOUNTS_BYTES = 807;

export function curlWrites(command: SimpleCommand, context: CallContext): CommandWrite[] {
  const all = readOptions(withoutExpandPrefix(command.args), CURL);
  if (last(all, "version", "help", "manual")) return [];
  const groups = splitAtNext(all).map((options) => ({ options, ...urlsAmong(named(options, "", "url")) }));
  const hasConfig = last(all, "config") !== undefined;
  const isOpaque = hasConfig || groups.some(({ hidesOptions }) => hidesOptions);
  const isSingle = groups.flatMap(({ urls }) => urls).length === 1;

  const { round } = command;
  const flags = all.filter(isFlag);

  const writes = groups.flatMap(({ options: withUrls, urls }, groupIndex) => {
    const options = withUrls.filter(isFlag);
    const uploads = named(options, "upload-file");
    const requests = urls.map((url, at) => curlRequest(command, options, url, uploads[at]));
    const globs = !last(options, "globoff") && [...urls, ...uploads].some(isGlob);
    // What is appended applies to the last group alone.
    const isOpen = groupIndex === groups.length - 1 && !isOpaque && takesMoreOptions(command.args, CURL);
    let report: ReturnType<typeof reportOf>;
    let isReported = false;
    return requests.flatMap((request, at) => {
      const scheme = /^([a-z\d]+):\/\//i.exec(request.url.text)?.[1]?.toLowerCase() ?? "http";
      const signs: HttpSigns = {
        ...signsOf(command, flags, options),
        ...(isOpaque && { retries: true, follows: true }),
        ...(!isSingle && { exitCodeShows: false, successShows: false, amongOthers: true }),
        ...(globs && { repeats: true }),
      };
      if (/^smtps?$/.test(scheme)) return mailWrites(command, options, request, { ...signs, plain: true });
      if (/^(ftps?|sftp|scp|smbs?)$/.test(scheme))
        return commandWrites(command, context, request, { signs: { ...signs, plain: true } });
      if (!/^https?$/.test(scheme)) return [];

      const [found] = commandWrites(command, context, request, { signs });
      if (!found || !context.mayRewrite || !(command.extensible || (round && isSingle)) || !isOpen)
        return found ? [found] : [];
      report ??= reportOf(command, context, flags, options);
      const inOrder = !last(flags, "parallel") && !signs.repeats && !command.repeats && urls.length > 1;
      const reportArgs = report && !isReported ? ["-w", reportFormat(report.tag, signs.follows)] : [];
      isReported = true;
      return commandWrites(command, context, request, {
        signs: {
          ...signs,
          ...report,
          ...(inOrder && { transfer: at, transfers: urls.length }),
          ...(round && {
            transfer: round.inOrder && !globs ? round.at : undefined,
            transfers: round.of,
            hasRounds: true,
          }),
        },
        headerArgs: urls.length === 1 && !globs ? (header, value) => ["-H", `${header}: ${value}`] : undefined,
        reportArgs,
      });
    });
  });
  return hasConfig && writes.length === 0 ? [configWrite(command, all)] : writes;
}

/** Each URL's request reads the options again, so they leave out the URLs. */
function isFlag({ name }: Option): boolean {
  return name !== "" && name !== "url" && name !== "next";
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

function signsOf(command: SimpleCommand, all: Option[], options: Option[]): HttpSigns {
  const isStdout = (option?: Option) => option?.text === "-" || option?.text === "/dev/stdout";
  const output = last(options, "output", "remote-name", "remote-name-all");
  const bodyDiverted = output !== undefined && !isStdout(output);
  const stderrShows = command.stderrShows && !last(all, "stderr");
  const printsHead =
    (last(options, "include", "show-headers") && !bodyDiverted) || isStdout(last(options, "dump-header"));
  return {
    reader: "curl",
    stderrShows,
    bodyDiverted,
    printsHead: Boolean(printsHead),
    verbose: stderrShows && last(all, "verbose") !== undefined,
    printsErrors: stderrShows && (!last(all, "silent") || last(all, "show-error") !== undefined),
    failsOnStatus: last(options, "fail", "fail-with-body") !== undefined,
    follows: last(options, "location", "location-trusted", "follow") !== undefined,
    retries: (last(options, "retry")?.text ?? "0") !== "0",
    statusFormat: statusFormatOf(last(options, "write-out")),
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

function reportOf(command: SimpleCommand, context: CallContext, all: Option[], options: Option[]) {
  if (!command.stderrShows || last(all, "stderr") || last(options, "write-out")) return undefined;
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
