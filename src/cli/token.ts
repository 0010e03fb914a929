import type { Role } from "../access/roles.ts";
import { addToken, readTokens, removeTokens } from "../access/tokens.ts";
import { findHome } from "../config/home.ts";
import { requireOwner } from "../review/decider.ts";
import { type JsonOption, localeLanguage, print } from "./print.ts";

const WORDS = {
  en: {
    shownOnce: "Keep this token now: it is shown only once.",
    none: "No tokens yet. `clawmend page` makes a sign-in link, and `clawmend token add NAME` a token.",
    link: "sign-in link",
    used: (day: string) => `last used ${day}`,
    unused: "never used",
    removed: (name: string, count: number) => `Removed ${count === 1 ? "the token" : `${count} tokens`} of ${name}.`,
    unknown: (name: string) => `No token is named ${name}. See \`clawmend token list\`.`,
  },
  zh: {
    shownOnce: "请立即保存此令牌：它只显示这一次。",
    none: "还没有令牌。`clawmend page` 可生成登录链接，`clawmend token add NAME` 可生成令牌。",
    link: "登录链接",
    used: (day: string) => `最近使用于 ${day}`,
    unused: "从未使用",
    removed: (name: string, count: number) => `已删除 ${name} 的 ${count} 个令牌。`,
    unknown: (name: string) => `没有名为 ${name} 的令牌。请查看 \`clawmend token list\`。`,
  },
}[localeLanguage()];

export function add(name: string, options: JsonOption & { role: Role }): void {
  requireOwner("make a token");
  const { role } = options;
  const token = addToken(findHome(), { name, role });
  print(options, { name, role, token }, () => [token]);
  if (!options.json) console.error(WORDS.shownOnce);
}

export function list(options: JsonOption): void {
  const tokens = readTokens(findHome()).map(({ sha256: _, ...token }) => token);
  const lines = tokens.map(({ name, role, isLink, usedAt }) => {
    const use = usedAt === undefined ? WORDS.unused : WORDS.used(new Date(usedAt).toLocaleDateString("sv"));
    return `${role.padEnd(6)}  ${name}  (${isLink ? `${WORDS.link}, ` : ""}${use})`;
  });
  print(options, tokens, () => (lines.length > 0 ? lines : [WORDS.none]));
}

export function remove(name: string, options: JsonOption): void {
  requireOwner("remove a token");
  const removed = removeTokens(findHome(), name);
  if (removed === 0) throw new Error(WORDS.unknown(name));
  print(options, { name, removed }, () => [WORDS.removed(name, removed)]);
}
