import { z } from "zod";
import type { PlainRule } from "../rule.ts";
import { isRole, onlyDescribes, withoutComments } from "./comments.ts";
import { aliases, oneOrMore, word } from "./options.ts";
import { listed, shown } from "./shown.ts";
import { compileTerms, folded } from "./terms.ts";
import { bulletsIn, textsIn } from "./texts.ts";

const MOST_NAMED = 10;
/** Stands for an allowed value that was found. */
const FOUND = "\0";
const VERSION = /\0 ?\(?v?\d+(?:\.(?:\d+|x))*\+?(?![\p{L}\p{N}])/gu;
const SEPARATOR = /[,;+&/|、\n]|\b(?:and|or|with|plus)\b|以及|[和与及或]/;
/** What may stand beside allowed values without naming another thing, or denying one. */
const FILLER =
  /\b(?:we|will|use|uses|using|via|on|only)\b|使用|采用|基于|搭配|配合|加上?|[\s\0.。!:*_`"'“”「」()[\]【】✅✓✔]|\ufe0f/g;
const ROLE = /^[^:：]{1,30}[:：]/;
const LINK_TARGET = /(?<=\])\(https?:[^\s()]{1,200}\)/g;
const MEANS = /^[\s*]*(?:(?:via|with|on|using)\b|基于|搭配|配合)/i;
const TABLE_HEAD = /^\|[^|\n]*\|[^|\n]*\|\s*\|[ :|-]+\n/;

/** "- Database: SQLite" and "| Database | SQLite |" name a role first. */
function phrasesIn(text: string, allowed: RegExp): string[] {
  const plain = text.replaceAll("\r", "").replace(LINK_TARGET, "");
  if (TABLE_HEAD.test(plain)) return [plain.replace(TABLE_HEAD, "").replace(/^\|[^|\n]*\|/gm, "")];
  return bulletsIn(plain)?.map((item) => withoutRole(item, allowed)) ?? [plain];
}

/** In "SQLite: one file" and "MongoDB: via Docker Compose", the choice comes first. */
function withoutRole(item: string, allowed: RegExp): string {
  const role = ROLE.exec(item)?.[0];
  const rest = item.slice(role?.length);
  if (!role || !rest || isRole(folded(role))) return rest || item;
  const isComment = folded(role).search(allowed) >= 0 && onlyDescribes(folded(rest));
  return isComment || MEANS.test(rest) ? item : rest;
}

/** A name on its own, or before a comment. */
const NAMED =
  /^(?:[A-Za-z][\w.+#-]{0,23}(?: [A-Z\d][\w.+#-]{0,15}){0,2})(?=\.?$|\s?[(（:：]| [-–—] | for | as |\s?用于|\s?作为)/;

/** Under "Stack: Docker Compose", "- MongoDB" and "- Cache: Redis" are choices. "- Easy to run" and "- Owner: Li" are not. */
function choiceIn(item: string): string[] {
  const plain = item.replace(/[*`]/g, "");
  const role = ROLE.exec(plain)?.[0] ?? "";
  if (!isRole(folded(role))) return [];
  const name = NAMED.exec(plain.slice(role.length).trim())?.[0];
  return name && !onlyDescribes(folded(name)) && !(role && /^[a-z]/.test(name)) ? [name] : [];
}

export const allowedValues = z
  .strictObject({ type: z.string(), values: oneOrMore(word), aliases, single: z.boolean().default(false) })
  .transform(({ type, values, aliases, single }): PlainRule => {
    const { pattern, termOf } = compileTerms(values, aliases);

    /** Takes the allowed values out of a phrase, and gives the pieces that still say something. */
    function strangersIn(phrase: string, found: Set<string>): string[] {
      const marked = folded(phrase).replace(pattern, (match) => {
        found.add(termOf(match));
        // "Room 1" is no "Room 1.5".
        return /\d$/.test(match) ? `${FOUND}.` : FOUND;
      });
      const isSound = (piece: string): boolean => piece.replace(VERSION, FOUND).replace(FILLER, "") === "";
      const passes = (text: string): boolean =>
        text.split(SEPARATOR).every(isSound) ||
        (text.includes(FOUND) && withoutComments(text).split(SEPARATOR).every(isSound));
      if (marked.includes(FOUND) && passes(marked)) return [];
      const pieces = phrase.split(SEPARATOR).filter((piece) => !passes(folded(piece).replace(pattern, FOUND)));
      return pieces.length > 0 ? pieces.map((piece) => piece.trim()) : [phrase];
    }

    return {
      type,
      check(value, { listBelow = [] }) {
        const found = new Set<string>();
        const phrases = [...textsIn(value).flatMap((text) => phrasesIn(text, pattern)), ...listBelow.flatMap(choiceIn)];
        const strangers = [...new Set([...new Set(phrases)].flatMap((phrase) => strangersIn(phrase, found)))];
        if (strangers.length === 0 && found.size > 0 && !(single && found.size > 1)) return undefined;
        const allowed = listed(values);
        const expected = single
          ? { en: `expected exactly one of ${allowed}, with no comment`, zh: `只能是以下之一，且不加说明：${allowed}` }
          : { en: `expected only ${allowed}, with no comment`, zh: `只能从以下各项中选择，且不加说明：${allowed}` };
        if (strangers.length === 0)
          return { en: `is ${shown(value)}; ${expected.en}`, zh: `为 ${shown(value)}；${expected.zh}` };
        const names = listed(strangers.slice(0, MOST_NAMED));
        return {
          en: `has ${names}, which is not allowed; ${expected.en}`,
          zh: `含有不允许的 ${names}；${expected.zh}`,
        };
      },
    };
  });
