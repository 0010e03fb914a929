import type { JsonObject } from "../../../protocols/json.ts";
import type { CallContext } from "../call.ts";
import type { Argument, CommandWrite, SimpleCommand } from "../simple-command.ts";
import { commandWrites } from "./command-write.ts";
import { apiOf, defaultHost, repoOf } from "./github-repo.ts";
import {
  after,
  contentOf,
  grammarOf,
  last,
  named,
  type Option,
  readOptions,
  splitAt,
  takesMoreOptions,
} from "./options.ts";

const API = grammarOf(
  "X|method= f|raw-field= F|field= H|header= input= hostname= q|jq= t|template= p|preview= cache= silent i|include h|help",
);
const PLACEHOLDER = /\{(owner|repo)\}|(?<=\/):(owner|repo)\b/g;

export function ghApiWrites(command: SimpleCommand, args: Argument[], context: CallContext): CommandWrite[] {
  const options = readOptions(args, API);
  const [endpoint] = named(options, "");
  if (!endpoint || last(options, "help")) return [];
  const input = last(options, "input");
  const file = input && contentOf(command, input);
  const fields = ghFields(command, options);
  const method = last(options, "method")?.text.replace(/^=/, "") ?? (file || fields.count > 0 ? "POST" : "GET");
  const request = {
    method,
    url: { text: urlOf(command, endpoint.text, last(options, "hostname")?.text), known: endpoint.known },
    headers: named(options, "header"),
    body: file?.text ?? fields.values,
    bodyKnown: file?.known ?? fields.known,
  };
  const signs = {
    reader: "gh",
    printsResult: method === "POST" && !last(options, "silent", "jq", "template"),
  } as const;
  const headerArgs = takesMoreOptions(args, API)
    ? (header: string, value: string) => ["-H", `${header}: ${value}`]
    : undefined;
  return commandWrites(command, context, request, { signs, headerArgs });
}

function urlOf(command: SimpleCommand, endpoint: string, hostname?: string): string {
  const repo = endpoint.search(PLACEHOLDER) < 0 ? undefined : repoOf(command);
  const [owner, ...name] = repo?.name.split("/") ?? [];
  const path = endpoint.replace(PLACEHOLDER, (mark) => (mark.includes("owner") ? (owner ?? "") : name.join("/")));
  if (path.includes("://")) return path;
  const api = apiOf(hostname ?? defaultHost(command));
  return path === "graphql" ? `${api.replace(/\/v3$/, "")}/graphql` : `${api}/${path}`;
}

/** The JSON that gh makes of its `-f` and `-F` options, such as `labels[]=bug` and `inputs[size]=3`. */
export function ghFields(
  command: SimpleCommand,
  options: Option[],
): { values: JsonObject; known: boolean; count: number } {
  const given = named(options, "field", "raw-field");
  const values: JsonObject = Object.create(null);
  let known = true;
  for (const option of given) {
    const [key, written] = splitAt(option, "=");
    const isTyped = option.name === "field";
    const isFile = isTyped && written.text.startsWith("@");
    const content = isFile ? contentOf(command, after(written, 1)) : written;
    known &&= content.known;
    const isLiteral = isTyped && !isFile && /^(true|false|null|0|-?[1-9]\d{0,14})$/.test(content.text);
    assign(values, key, isLiteral ? JSON.parse(content.text) : content.text);
  }
  return { values, known, count: given.length };
}

function assign(values: JsonObject, key: string, value: unknown): void {
  const isList = key.includes("[]");
  const names = key.split(/[[\]]/).filter(Boolean);
  const name = names.pop() ?? "";
  let holder = values;
  for (const parent of names) {
    if (typeof holder[parent] !== "object" || holder[parent] === null || Array.isArray(holder[parent]))
      holder[parent] = Object.create(null);
    holder = holder[parent] as JsonObject;
  }
  const present = holder[name];
  if (isList && Array.isArray(present)) present.push(value);
  else holder[name] = isList ? [value] : value;
}
