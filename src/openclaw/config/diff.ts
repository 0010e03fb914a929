import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Texts } from "./document.ts";
import { parseTree } from "./syntax.ts";
import { isComment, type Node, type Span, tokenize } from "./tree.ts";

/** A secret can sit under any key and in any comment, so only what is known to be harmless is shown. */
const SHOWN_PATHS = [
  /(^|\.)baseUrl$/,
  /(^|(^|\.)providers\.[^.]+\.)(api|models\.(api|id|name|input|(compat|thinkingLevelMap)\.\w+))$/,
  /(^|\.)localService\.(command|healthUrl|env\.CLAWMEND_HOME)$/,
  /(^|\.)(load\.paths|plugins\.allow|clawmend\.config\.home|model\.(primary|fallbacks)|(gateway|toolSearch)\.mode)$/,
];
const OUR_ARGS = /(?:cli[\\/]+main\.js|start-relay\.sh",\s*"[^"]*)",\s*"serve",\s*"--managed"/;
const HIDDEN = "***";

/** A unified diff of every file that differs, with secrets masked. */
export function maskedDiff(before: Texts, after: Texts): string {
  return [...after]
    .filter(([file, text]) => text !== before.get(file))
    .map(([file, text]) =>
      createTwoFilesPatch(file, file, mask(before.get(file) as string), mask(text), undefined, undefined, {
        context: 2,
        headerOptions: FILE_HEADERS_ONLY,
      }),
    )
    .join("");
}

/** Hides a URL's password, its query and any part of its path that looks like a token. */
export function maskUrl(url: string): string {
  return url
    .replace(/\/\/[^/]*@/, `//${HIDDEN}@`)
    .replace(/\?[^"']*/, `?${HIDDEN}`)
    .replace(/(?<=[^/]\/)(?=[\w-]*\d)[\w-]{20,}(?=[/?"']|$)/g, HIDDEN);
}

function mask(text: string): string {
  const comments = tokenize(text)
    .filter(isComment)
    .map((token) => ({ ...token, shown: token.text.replace(/[^\s/*].*?(?=\s*(\*\/)?$)/gm, "...") }));
  return [...comments, ...maskStrings(text, parseTree(text), "")]
    .sort((a, b) => b.start - a.start)
    .reduce((masked, { start, end, shown }) => masked.slice(0, start) + shown + masked.slice(end), text)
    .replaceAll("\r", "");
}

function maskStrings(text: string, node: Node, path: string): (Span & { shown: string })[] {
  const source = text.slice(node.start, node.end);
  if (node.children) {
    if (path.endsWith("localService.args") && OUR_ARGS.test(source)) return [];
    return node.children.flatMap((child) =>
      maskStrings(text, child, [path, child.key?.name].filter(Boolean).join(".")),
    );
  }
  if (!/^["']/.test(source)) return [];
  if (!SHOWN_PATHS.some((shown) => shown.test(path))) return [{ ...node, shown: `"${HIDDEN}"` }];
  return [{ ...node, shown: path.endsWith("Url") ? maskUrl(source) : source }];
}
