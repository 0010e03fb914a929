import { redact } from "../../journal/redact.ts";
import { secrecyOf } from "../../journal/redact-names.ts";

// A secret can sit under any key, in any comment and in any debris, so only what is known to be harmless is shown.

const HIDDEN = "***";
const LONGEST_LINE = 2000;

const PART =
  /(?<comment>(?<![^\s,{[])(\/\/|#).*|\/\*.*?(\*\/|$))|(?<marks>[\s{}[\],:=，：｛｝、；]+)|"(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?|[“”][^“”"]*[“”"]?|[^\s{}[\],:=，：｛｝、；]+/gsu;
const KEY = /^(?=(\D*\d){0,3}\D*$)[a-z_$*][\w$./*-]{0,31}$/i;
const SHOWN_KEYS =
  /^(mode|api|primary|fallbacks|model|id|agentId|channel|bind|port|level|profile|enabled|reasoning|\w*[pP]olicy|\w+Tokens|contextWindow|\w+(Seconds|Ms))$/;
const SHOWN_VALUE = /^[\w./:@*-]{0,60}$/;

/** Needs no more than the line, so it does not matter whether the file parses. */
export function maskLine(line: string): string {
  if (/[^\P{Cc}\t]|\ufffd/u.test(line)) return HIDDEN;
  const shown = line.slice(0, LONGEST_LINE);
  let [key, isValue] = ["", false];
  const masked = shown.replace(PART, (part: string, ...rest) => {
    const { comment, marks } = rest.at(-1);
    const next = shown.slice(rest.at(-3) + part.length);
    if (comment) return comment.startsWith("/*") ? "/* ... */" : `${comment.startsWith("#") ? "#" : "//"} ...`;
    if (marks) {
      // Only a comma and a space, or a brace, end a value that has no quotes.
      if (/[{｛]|[,，](\s|$)/.test(marks) || (/[,，]$/.test(marks) && /^["']/.test(next))) isValue = false;
      return marks;
    }
    const [, opener = "", inner = "", closer = ""] = /^(["'“”]?)(.*?)(["'“”]?)$/s.exec(part) ?? [];
    const isKey = /^\s*[:：=]/.test(next) && (!isValue || opener !== "");
    if (isKey) [key, isValue] = [inner, true];
    const isLiteral =
      !opener && /^(true|false|null|none|-?\d{1,7}(\.\d+)?)$/i.test(inner) && key !== "" && !secrecyOf(key);
    const isHarmless = isKey ? KEY.test(inner) : isLiteral || (SHOWN_KEYS.test(key) && SHOWN_VALUE.test(inner));
    // What follows a value without a key of its own may be anything.
    if (!isKey && key !== "fallbacks") key = "";
    if (!isKey && ((opener && closer) || isLiteral)) isValue = false;
    return isHarmless && redact(inner) === inner ? part : opener + HIDDEN + closer;
  });
  return line.length > LONGEST_LINE ? `${masked} ...` : masked;
}
