import { z } from "zod";
import type { PlainRule, Scene } from "../rule.ts";
import { aliases, oneOrMore, word } from "./options.ts";
import { listed, shown } from "./shown.ts";
import { compileTerms, folded } from "./terms.ts";
import { textsIn } from "./texts.ts";

const MOST_NAMED = 10;
/** Several rules often search the same long text. */
const searched = new WeakMap<Scene, { value: unknown; text: string }>();

function searchable(value: unknown, scene: Scene): string {
  const known = searched.get(scene);
  if (known && known.value === value) return known.text;
  const text = folded(textsIn([value, scene.listBelow ?? []], true).join("\0"));
  searched.set(scene, { value, text });
  return text;
}

export const forbiddenTerms = z
  .strictObject({ type: z.string(), terms: oneOrMore(word), aliases })
  .transform(({ type, terms, aliases }): PlainRule => {
    const { pattern, termOf } = compileTerms(terms, aliases);
    return {
      type,
      check(value, scene) {
        const found = new Set<string>();
        for (const [match] of searchable(value, scene).matchAll(pattern))
          if (found.add(match).size >= MOST_NAMED) break;
        if (found.size === 0) return undefined;
        const named = (match: string): string =>
          folded(termOf(match)) === match ? shown(termOf(match)) : `${shown(match)} (${termOf(match)})`;
        const names = [...found].map(named).join(", ");
        return {
          en: `mentions ${names}; expected no mention of ${listed(terms)}`,
          zh: `提到了 ${names}；不得提及 ${listed(terms)}`,
        };
      },
    };
  });
