import { basename } from "node:path";
import type { Argument, SimpleCommand } from "../simple-command.ts";
import { fieldsFrom } from "./body.ts";
import { after, contentOf, last, named, type Option, splitAt } from "./options.ts";
import type { HttpRequest } from "./request.ts";

const DATA_OPTIONS = ["data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json"];

/** The request that one of curl's groups of options makes of each of its URLs. */
export function curlRequests(command: SimpleCommand, options: Option[], urls: readonly Argument[]): HttpRequest[] {
  const data = named(options, ...DATA_OPTIONS).map((option) => ({ ...option, ...dataOf(command, option) }));
  const parts = named(options, "form", "form-string").map((option) => partOf(command, option));
  const isQuery = last(options, "get") !== undefined;
  const query = [...(isQuery ? data : []), ...named(options, "url-query").map((option) => encoded(command, option))];
  const sent = isQuery ? [] : data;
  const text = sent.map((piece, at) => (at === 0 || piece.name === "json" ? piece.text : `&${piece.text}`)).join("");
  const form = parts.length > 0 ? fieldsFrom(parts.map(([name, value]) => [name, value.text])) : undefined;
  const isKnown = [...sent, ...parts.map(([, value]) => value)].every(({ known }) => known);
  const method = last(options, "request")?.text ?? (last(options, "head") && "HEAD");
  const headers = named(options, "header").flatMap((option) => headersOf(command, option));
  const uploads = named(options, "upload-file");

  return urls.map((url, at) => {
    const upload = uploads[at];
    const file = upload && contentOf(command, upload.text === "." ? { text: "-", known: true } : upload);
    const place = upload && url.text.endsWith("/") ? url.text + basename(upload.text) : url.text;
    return {
      method: method ?? (file ? "PUT" : sent.length + parts.length > 0 ? "POST" : "GET"),
      url: withQuery({ text: place, known: url.known }, query),
      headers,
      body: form ?? file?.text ?? text,
      bodyKnown: isKnown && (file?.known ?? true),
    };
  });
}

export function withQuery(url: Argument, pieces: readonly Argument[]): Argument {
  if (pieces.length === 0) return url;
  // An expansion has to stay visible through the encoding.
  const query = pieces.map(({ text, known }) => (known ? text : text.replaceAll("%24", "$").replaceAll("%60", "`")));
  return {
    text: `${url.text}${url.text.includes("?") ? "&" : "?"}${query.join("&")}`,
    known: url.known && pieces.every(({ known }) => known),
  };
}

function dataOf(command: SimpleCommand, option: Option): Argument {
  if (option.name === "data-urlencode") return encoded(command, option);
  if (option.name === "data-raw" || !option.text.startsWith("@")) return option;
  const { text, known } = contentOf(command, after(option, 1));
  const dropsLineEnds = known && (option.name === "data" || option.name === "data-ascii");
  return { text: dropsLineEnds ? text.replace(/[\r\n]/g, "") : text, known };
}

/** One of `content`, `=content`, `name=content`, `@file` and `name@file`. */
function encoded(command: SimpleCommand, option: Argument): Argument {
  const separator = ["=", "@"].find((mark) => option.text.includes(mark));
  const [name, rest] = separator ? splitAt(option, separator) : ["", option];
  const { text, known } = separator === "@" ? contentOf(command, rest) : rest;
  return { text: `${name && `${name}=`}${encodeURIComponent(text.toWellFormed())}`, known };
}

function partOf(command: SimpleCommand, option: Option): [string, Argument] {
  const [name, value] = splitAt(option, "=");
  if (option.name === "form-string") return [name, value];
  const isFile = /^[@<]/.test(value.text);
  const [bare = ""] = value.text.slice(isFile ? 1 : 0).split(/;\s?(?:type|filename|headers|encoder)=/, 1);
  const unquoted = { text: /^".*"$/s.test(bare) ? bare.slice(1, -1) : bare, known: value.known };
  return [name, isFile ? contentOf(command, unquoted) : unquoted];
}

function headersOf(command: SimpleCommand, option: Option): Argument[] {
  if (!option.text.startsWith("@")) return [option];
  const { text, known } = contentOf(command, after(option, 1));
  return text.split("\n").map((line) => ({ text: line, known }));
}
