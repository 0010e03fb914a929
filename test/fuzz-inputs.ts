import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import JSON5 from "json5";

/** Where a character's length, case or class surprises, and names that every object has. */
const ODDITIES = [
  ..."\0\r\n\t \\\"'`$<>{}[]()|*#%&;:,.-/@0９İß\u00a0\u200b\u2028\ufeff\u0301中😀\ud83d",
  ...["\r\n", "__proto__", "constructor", "toString", "1e999", "99999999999999999999", "$&", "\\u0000"],
];
const STRING_LITERAL = /"(?:[^"\\\n]|\\.){6,}"|'(?:[^'\\\n]|\\.){6,}'/g;

/** The strings in these test files, which hold what real models and programs have written. */
export function literalsIn(pattern) {
  const root = join(import.meta.dirname, "..");
  const sources = globSync(pattern, { cwd: root }).map((file) => readFileSync(join(root, file), "utf8"));
  return (sources.join("\n").match(STRING_LITERAL) ?? []).flatMap((literal) => {
    try {
      return [JSON5.parse(literal)];
    } catch {
      return [];
    }
  });
}

const EDITS = {
  remove: (before, _piece, after) => before + after,
  repeat: (before, piece, after) => before + piece.repeat(3) + after,
  cut: (before) => before,
  insert: (before, piece, after, other) => before + other + piece + after,
  replace: (before, _piece, after, other) => before + other + after,
};

/** A sample after a few edits, which bring in odd characters and parts of other samples. */
export function mutantsOf(samples) {
  const sample = fc.nat(samples.length - 1).map((index) => samples[index]);
  const span = fc.tuple(fc.noBias(fc.nat(1e6)), fc.nat(24));
  const part = fc
    .tuple(sample, span)
    .map(([text, [at, length]]) => text.slice(at % (text.length + 1)).slice(0, length));
  const edit = fc.tuple(
    fc.constantFrom(...Object.values(EDITS)),
    span,
    fc.oneof(fc.constantFrom(...ODDITIES), part, sample),
  );
  return fc.tuple(fc.noBias(sample), fc.array(edit, { maxLength: 4 })).map(([first, edits]) =>
    edits.reduce((text, [apply, [at, length], other]) => {
      const start = at % (text.length + 1);
      return apply(text.slice(0, start), text.slice(start, start + length), text.slice(start + length), other);
    }, first),
  );
}

/** A text as `[before, piece, after]`, for the piece to be repeated. */
export function pumpsOf(samples) {
  const length = fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 60 }));
  return fc.tuple(mutantsOf(samples), fc.noBias(fc.nat(1e6)), length).map(([text, at, size]) => {
    const start = at % Math.max(1, text.length);
    return [text.slice(0, start), text.slice(start, start + size) || " ", text.slice(start + size)];
  });
}

export const SPLITS = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });

/** A string or a buffer in pieces of these lengths, round and round. */
export function split(whole, lengths) {
  const pieces = [];
  for (let at = 0; at < whole.length; at += pieces.at(-1).length) {
    pieces.push(whole.slice(at, at + lengths[pieces.length % lengths.length]));
  }
  return pieces;
}
