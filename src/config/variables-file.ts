// Files of `NAME=value` lines, such as `.env`.
import { parseEnv } from "node:util";
import type { Words } from "../journal/causes.ts";

/** Notepad's byte order mark and a lone CR would each hide a variable from `parseEnv`. */
export function parseVariables(text: string): NodeJS.Dict<string> {
  return parseEnv(withLineFeeds(text).trim());
}

/** Why a variable is not set, if a line of the file was meant to set it. The line may hold a secret, so it is not shown. */
export function mistypedVariable(text: string, file: string, name: string): Words | undefined {
  const lines = withLineFeeds(text).split("\n");
  const at = lines.findLastIndex((line) => nameIn(line) === name);
  const line = lines[at];
  if (line === undefined || name in parseVariables(line)) return undefined;
  const cause = /^[^=]*＝/.test(line)
    ? { en: "has a full-width equals sign (＝)", zh: "用了全角等号（＝）" }
    : { en: "is not of the form NAME=value", zh: "不是“名称=值”的形式" };
  return {
    en: `Line ${at + 1} of ${file} ${cause.en}, so ${name} is not set. Write only the name, an ASCII equals sign and the value.`,
    zh: `${file} 第 ${at + 1} 行${cause.zh}，因此 ${name} 未设置。请只写名称、半角等号和值。`,
  };
}

/** Also as cmd and PowerShell set a variable. */
function nameIn(line: string): string | undefined {
  return /^\s*(?:(?:export|setx?)\s+|\$env:)?(\w+)/i.exec(line.normalize("NFKC"))?.[1];
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
