import { existsSync, readFileSync, statSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { UsageError } from "./usage-error.ts";

const MAX_BYTES = 1024 * 1024;

/** No file is an empty file: every setting has a default. */
export function readYamlText(file: string): string {
  if (!existsSync(file)) return "";
  if (statSync(file).size > MAX_BYTES) throw new UsageError(`${file}: larger than the limit of 1 MB`);
  try {
    // YAML allows a lone CR as a line break, which the parser would read as part of a comment.
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r(?!\n)/g, "\n");
  } catch (error) {
    throw new UsageError(`${file}: cannot be read as UTF-8 text (${(error as Error).message})`);
  }
}

/** Each error names its line. */
export function parseYaml<Schema extends z.ZodType>(text: string, file: string, schema: Schema): z.output<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;

  const [syntaxError] = document.errors;
  if (syntaxError) {
    const key = /^[\s-]*([^\s:]+):/.exec(text.slice(text.lastIndexOf("\n", syntaxError.pos[0] - 1) + 1))?.[1];
    throw new UsageError(`${at(syntaxError.pos[0])}: ${key ? `${key}: ` : ""}${syntaxError.message}`);
  }

  const result = schema.safeParse(toData(document, file));
  if (result.success) return result.data;
  const lines = result.error.issues
    .flatMap(problemsOf)
    .map(({ path, message }) => `${at(offsetOf(document, path))}: ${path.join(".") || "top level"}: ${message}`);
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
