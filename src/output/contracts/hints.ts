import { z } from "zod";

/** Names the likeliest reading of a mistyped word, or else all that there are. */
export function hint(written: string, names: readonly string[]): string {
  const meant = nearest(written, names);
  return meant ? `did you mean ${meant}?` : `expected one of ${names.join(", ")}`;
}

export function nearest(written: string, names: readonly string[]): string | undefined {
  const pairs = pairsOf(written);
  const scored = names.map((name) => {
    const other = pairsOf(name);
    const shared = [...pairs].filter((pair) => other.has(pair)).length;
    const isShuffled = [...name].sort().join() === [...written].sort().join();
    return { name, score: isShuffled ? 1 : (2 * shared) / (pairs.size + other.size) };
  });
  return scored.filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score)[0]?.name;
}

function pairsOf(word: string): Set<string> {
  const letters = ` ${word.normalize("NFKC").toLowerCase().replace(/[-_ ]/g, "")} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2)));
}

/** Parses as `schema` does, with a hint for each unknown key, and plain words for a missing one. */
export function parseWithHints<Output>(schema: z.ZodType<Output>, written: unknown, context: z.RefinementCtx): Output {
  const result = schema.safeParse(written, { error: ({ input }) => (input === undefined ? "is missing" : undefined) });
  if (result.success) return result.data;
  for (const issue of result.error.issues) {
    if (issue.code !== "unrecognized_keys") {
      context.addIssue({ ...issue });
      continue;
    }
    const names = keysAt(schema, issue.path);
    for (const key of issue.keys) {
      const message = names.length > 0 ? `unknown key; ${hint(key, names)}` : "unknown key";
      context.addIssue({ code: "custom", path: [...issue.path, key], message });
    }
  }
  return z.NEVER;
}

/** Follows zod's wrappers down to the object that `path` leads to. */
function keysAt(schema: z.core.$ZodType | undefined, path: readonly PropertyKey[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    return step === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(step)], rest);
  }
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (schema instanceof z.ZodPipe) return [...keysAt(schema.in, path), ...keysAt(schema.out, path)];
  const definition = schema?._zod.def;
  return definition && "innerType" in definition ? keysAt(definition.innerType as z.core.$ZodType, path) : [];
}
