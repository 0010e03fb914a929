import type { OfferedTool } from "../../protocols/request.ts";

const MAX_NAME_CHARS = 512;
const TOKEN = /<\|(?:channel|constrain)\|> ?\w*|<[^<>=]{0,64}>|\[[A-Z_/]{4,24}\]/g;
const WORD = /[\p{L}\p{N}_][\p{L}\p{N}_.:/-]*/gu;
/** Words of a dialect that end up beside the name. */
const MARKUP_WORD =
  /^(?:functions?|name|to|string|true|json|commentary|analysis|assistant|invoke|parameter|arg_key|arg_value|tool_call)$/;
const NAMESPACE = /^(?:(?:functions?|tools?|default_api|call)[.:/]|functions_{1,2})+/i;
/** Kimi's `functions.read:0`, after a client has taken the punctuation out of it. */
const FLATTENED_ID = /^functions_?(.+?)_?\d+$/;

/** Each undoes one kind of damage. They apply in turn, until a name is one that was offered. */
const CLEANINGS: readonly ((name: string) => string)[] = [
  (name) => name,
  (name) => name.replace(/:\d*$|\.call$|\.$/, ""),
  (name) => name.replace(NAMESPACE, ""),
  // harmony's words, when the server drops the tokens between them
  (name) => name.replace(/(?:commentary|analysis)(?:json)?$|(?<![_-])json$/, ""),
  // A name that every piece of the stream repeated
  (name) => /^(.{2,}?)(?:[_.:]?\1)+$/.exec(name)?.[1] ?? name,
];

/** The one offered tool that a name means. A name that is merely similar to another means none. */
export function toolNamed(written: string, tools: readonly OfferedTool[]): OfferedTool | undefined {
  const exact = tools.find(({ name }) => name === written);
  if (exact !== undefined || written.length > MAX_NAME_CHARS) return exact;
  const words = [...new Set(written.replaceAll("\\_", "_").replace(TOKEN, " ").match(WORD))];
  const telling = words.length > 1 ? words.filter((word) => !MARKUP_WORD.test(word)) : words;
  // Several words can only be a name that has spaces for its underscores.
  let name = telling.length === 1 ? (telling[0] ?? "") : written.trim().replaceAll(" ", "_");
  for (const clean of CLEANINGS) {
    name = clean(name);
    const same = tools.filter((tool) => tool.name === name);
    const alike = same.length > 0 ? same : tools.filter((tool) => folded(tool.name) === folded(name));
    if (alike.length > 0) return alike.length === 1 ? alike[0] : undefined;
  }
  const inId = FLATTENED_ID.exec(written)?.[1];
  return tools.find((tool) => tool.name === inId);
}

function folded(name: string): string {
  return name.toLowerCase().replace(/[_.-]/g, "");
}

export function unknownToolHint(written: string, tools: readonly OfferedTool[]): string {
  const names = tools.slice(0, 60).map(({ name }) => name);
  const wrong =
    written.trim() === "" ? "A tool call has no name" : `There is no tool ${JSON.stringify(written.slice(0, 80))}`;
  return `${wrong}. The tools are: ${names.join(", ")}${tools.length > names.length ? " and others" : ""}.`;
}
