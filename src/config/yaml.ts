import { existsSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, parseDocument } from "yaml";
import type { z } from "zod";
import { MB, readOptionalFile } from "./text-file.ts";
import { UsageError } from "./usage-error.ts";
import { type Lists, remarkOn, slipIn } from "./yaml-slips.ts";

export const MOST_YAML_BYTES = MB;
const MOST_PROBLEMS = 50;

/** No file is an empty file, since every setting has a default, unless the settings are there under another name. */
export function readYamlText(file: string): string {
  const text = readOptionalFile(file, MOST_YAML_BYTES);
  if (text || existsSync(file)) return text;
  const misnamed = [`${file}.txt`, file.replace(/yaml$/, "yml")].find(existsSync);
  if (misnamed) throw new UsageError(`${misnamed}: is not read under this name; rename it to ${file}`);
  return "";
}

export interface Yaml {
  /** What the document's offsets refer to. It lacks the byte order mark, and is otherwise as long as the original. */
  text: string;
  document: Document;
  data: unknown;
  /** `file:line: message` */
  describe(offset: number, message: string): string;
}

/** No error quotes a value, which may be a secret. */
export function parseSyntax(original: string, file: string): Yaml {
  // YAML allows a lone CR as a line break, which the parser would read as part of a comment.
  const text = original.replace(/^\uFEFF/, "").replace(/\r(?!\n)/g, "\n");
  const document = parseDocument(text, { prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  const describe = (offset: number, message: string): string =>
    `${file}:${lineAt(offset)}: ${message}${remarkOn(text.split("\n"), lineAt(offset))}`;

  const [syntaxError] = document.errors;
  if (syntaxError) {
    const [offset] = syntaxError.pos;
    const key = /^[\s-]*([^\s:]+):/.exec(text.split("\n")[lineAt(offset) - 1] ?? "")?.[1];
    throw new UsageError(describe(offset, `${key ? `${key}: ` : ""}${syntaxError.message}`));
  }
  return { text, document, data: toData(document, file), describe };
}

/** Each error names its line. */
export function parseYaml<Schema extends z.ZodType>(
  original: string,
  file: string,
  schema: Schema,
  lists?: Lists,
): z.output<Schema> {
  const { text, document, data, describe } = parseSyntax(original, file);
  const slip = slipIn(document, text, lists);
  if (slip) throw new UsageError(describe(slip.offset, slip.message));

  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const lines = result.error.issues
    .flatMap(problemsOf)
    .slice(0, MOST_PROBLEMS)
    .map(({ path, message }) => describe(offsetOf(document, path), `${path.join(".") || "top level"}: ${message}`));
  throw new UsageError(lines.join("\n"));
}

function toData(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new UsageError(`${file}: ${(error as Error).message}`);
  }
}

function problemsOf(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string }[] {
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({ path: [...issue.path, key], message: "unknown key" }));
  }
  const notAMap = issue.code === "invalid_type" && issue.expected === "object";
  const message = notAMap ? 'expected lines of "key: value", each with an ASCII colon and a space' : issue.message;
  return [{ path: issue.path, message }];
}

/** Where the key is written, or its nearest parent if it is missing. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
