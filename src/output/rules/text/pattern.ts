import { RE2JS } from "re2js";
import { z } from "zod";
import type { PlainRule, Scene } from "../rule.ts";
import { shown } from "./shown.ts";
import { canonical, textsIn } from "./texts.ts";

/** Matching is linear in the text, but also in the pattern once its repeats are written out. */
const MOST_INSTRUCTIONS = 5000;

/** JavaScript's syntax on RE2, which never backtracks. */
export function compilePattern(source: string, flags = 0): RE2JS {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(RE2JS.translateRegExp(source.replace(/(?<=\\[pP]\{)(?:Script|sc)=/g, "")), flags);
  } catch (error) {
    const isUnsupported = /\(\?<?[=!]|\\[1-9k]/.test(source);
    const advice = isUnsupported ? "; look-around and back-references are not available, since they can hang" : "";
    throw new Error(`${(error as Error).message}${advice}`);
  }
  if (pattern.programSize() > MOST_INSTRUCTIONS) throw new Error("the pattern is too large; use fewer counted repeats");
  return pattern;
}

const options = z
  .strictObject({ type: z.string(), pattern: z.string().min(1), ignore_case: z.boolean().default(false) })
  .transform(({ type, pattern: written, ignore_case }, context) => {
    const source = written.normalize();
    try {
      return { type, source, compiled: compilePattern(source, ignore_case ? RE2JS.CASE_INSENSITIVE : 0) };
    } catch (error) {
      context.addIssue({ code: "custom", path: ["pattern"], message: (error as Error).message });
      return z.NEVER;
    }
  });

/** As it is written too, since a pattern may be about a CR or a combining mark. */
function matchingSpelling(compiled: RE2JS, text: string): string | undefined {
  const plain = canonical(text);
  if (compiled.test(plain)) return plain;
  return plain !== text && compiled.test(text) ? text : undefined;
}

function textsOf(value: unknown, { field, output }: Scene): string[] {
  return field === undefined ? [output.trim()] : textsIn(value);
}

export const pattern = options.transform(
  ({ type, source, compiled }): PlainRule => ({
    type,
    check(value, scene) {
      const texts = textsOf(value, scene);
      const stranger =
        texts.length === 0 ? value : texts.find((text) => matchingSpelling(compiled, text) === undefined);
      if (stranger === undefined) return undefined;
      return {
        en: `${shown(stranger)} does not match the pattern ${source}`,
        zh: `${shown(stranger)} 不符合格式 ${source}`,
      };
    },
  }),
);

export const forbiddenPattern = options.transform(
  ({ type, source, compiled }): PlainRule => ({
    type,
    check(value, { field }) {
      // A file's last line break is no part of what it says.
      for (const written of textsIn(field === undefined && typeof value === "string" ? value.trim() : value, true)) {
        const text = matchingSpelling(compiled, written);
        if (text === undefined) continue;
        // It may be a secret, so only its start is repeated.
        const match = compiled.exec(text)?.[0] ?? "";
        const start = shown(match.length > 6 ? `${match.slice(0, 6)}…` : match);
        return {
          en: `contains ${start}; expected nothing that matches ${source}`,
          zh: `含有 ${start}；不得出现匹配 ${source} 的内容`,
        };
      }
      return undefined;
    },
  }),
);
