import { parseJson } from "../../../protocols/json.ts";
import type { CallContext } from "../call.ts";
import type { Argument, CommandWrite, SimpleCommand } from "../simple-command.ts";
import { fieldsFrom } from "./body.ts";
import { commandWrites } from "./command-write.ts";
import { withQuery } from "./curl-request.ts";
import { contentOf, grammarOf, last, named, readOptions } from "./options.ts";

/** HTTPie's options, and those that xh adds. */
const HTTPIE = grammarOf(`
  raw= I|ignore-stdin offline check-status F|follow p|print= h|headers v|verbose o|output= d|download q|quiet help
  version curl curl-long a|auth= A|auth-type= bearer= s|style= pretty= P|history-print= session= session-read-only=
  proxy= max-redirects= max-headers= timeout= verify= ssl= ciphers= cert= cert-key= cert-key-pass= boundary=
  default-scheme= format-options= response-charset= response-mime= http-version= resolve= interface= unix-socket=
`);

/** The earliest separator counts, and the longest of those that start there. */
const ITEM = /^((?:\\.|[^\\:=@;])*)(:=@|==@|:=|==|=@|:@|[:=@;])(.*)$/s;

export function httpieWrites(command: SimpleCommand, context: CallContext): CommandWrite[] {
  const options = readOptions(command.args, HTTPIE);
  const operands = named(options, "");
  const method =
    operands.length > 1 && /^[a-z]+$/i.test(operands[0]?.text ?? "") && operands[0]?.text !== "localhost"
      ? operands.shift()?.text
      : undefined;
  const [url, ...rest] = operands;
  if (!url || last(options, "offline", "help", "version", "curl", "curl-long")) return [];

  const items = rest.map((item) => itemOf(command, item));
  const ofKind = (...kinds: string[]) => items.filter(({ kind }) => kinds.includes(kind));
  const data = ofKind("=", ":=", "");
  const stdin = last(options, "ignore-stdin") ? undefined : command.stdin;
  const raw =
    last(options, "raw") ??
    data.find(({ name, kind }) => name === "" && kind === "") ??
    (data.length > 0 ? undefined : stdin);
  const query = ofKind("==").map(({ name, text, known }) => ({
    text: `${new URLSearchParams([[name, text]])}`,
    known,
  }));
  const request = {
    method: method ?? (raw || data.length > 0 ? "POST" : "GET"),
    url: withQuery({ text: fullUrl(command.program, url.text), known: url.known }, query),
    headers: ofKind(":").map(({ name, text, known }) => ({ text: `${name}:${text}`, known })),
    body:
      raw?.text ??
      fieldsFrom(data.map(({ name, kind, text }) => [name, kind === ":=" ? (parseJson(text) ?? text) : text])),
    bodyKnown: raw?.known ?? data.every(({ known }) => known),
  };
  const signs = {
    reader: "httpie",
    follows: last(options, "follow", "download") !== undefined,
    failsOnStatus: last(options, "check-status", "download") !== undefined,
    printsHead: last(options, "headers", "verbose") !== undefined || last(options, "print")?.text.includes("h"),
    bodyDiverted: last(options, "output", "download", "quiet") !== undefined,
  } as const;
  // HTTPie takes no item after an option that follows the URL.
  const headerArgs =
    options.at(-1)?.name === "" ? (header: string, value: string) => [`${header}:${value}`] : undefined;
  return commandWrites(command, context, request, { signs, headerArgs });
}

/** `kind` is the separator without its `@`, which reads the value from a file. */
function itemOf(command: SimpleCommand, { text, known }: Argument): Argument & { name: string; kind: string } {
  const [, name = "", separator = ";", value = ""] = ITEM.exec(text) ?? [];
  const given = { text: value, known };
  const content = separator.endsWith("@") ? contentOf(command, given) : given;
  return { ...content, name: name.replace(/\\(.)/g, "$1"), kind: separator.replace("@", "") };
}

function fullUrl(program: string, url: string): string {
  if (/^([a-z]+:\/\/|[$`])/i.test(url)) return url;
  const rest = url
    .replace(/^:\/\//, "")
    .replace(/^:(?=\d)/, "localhost:")
    .replace(/^:(?=\/|$)/, "localhost");
  return `${program === "https" ? "https" : "http"}://${rest}`;
}
