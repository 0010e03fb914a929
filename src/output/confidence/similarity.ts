import type { Models } from "../rules/rule.ts";

/**
 * all-MiniLM reads 256 tokens, and some servers refuse more. A letter is counted as a third of a token, a digit as two
 * thirds, and a sign or a Chinese character as one.
 */
const PIECE_TOKENS = 220;
/** For each of the two texts. */
const MOST_PIECES = 4;

/** The cosine of the two texts' embeddings, with nothing below 0. Rejects if the endpoint gives no usable vectors. */
export async function similarityOf(
  embed: NonNullable<Models["embed"]>,
  prompt: string,
  output: string,
): Promise<number> {
  const [asked, answered] = [samplesOf(prompt), samplesOf(output)];
  const vectors = await embed([...asked, ...answered]);
  const [a, b] = [total(vectors.slice(0, asked.length)), total(vectors.slice(asked.length))];
  const cosine = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  if (!Number.isFinite(cosine) || a.length !== b.length) throw new Error("its vectors cannot be compared");
  return Math.min(1, Math.max(0, cosine));
}

/** A short text whole. Of a long one, pieces spread from its start to its end. */
function samplesOf(written: string): string[] {
  const text = written.trim();
  const first = fitting(text, 0, 1);
  if (first.length === text.length) return [text];
  const count = Math.min(MOST_PIECES, Math.ceil(text.length / first.length));
  const inner = Array.from({ length: count - 1 }, (_, index) =>
    fitting(text, Math.floor((text.length * index) / count), 1),
  );
  return [...inner, fitting(text, text.length - 1, -1)]
    .map((piece) => piece.toWellFormed())
    .filter((piece) => /\S/.test(piece));
}

function fitting(text: string, from: number, step: 1 | -1): string {
  let at = from;
  for (let tokens = 0; tokens < PIECE_TOKENS && at >= 0 && at < text.length; at += step) {
    const character = text.charAt(at);
    tokens += /[a-z]/i.test(character) ? 1 / 3 : /\d/.test(character) ? 2 / 3 : /\s/.test(character) ? 0.05 : 1;
  }
  return step === 1 ? text.slice(from, at) : text.slice(at + 1, from + 1);
}

function total(vectors: number[][]): number[] {
  return (vectors[0] ?? []).map((_, index) => vectors.reduce((sum, vector) => sum + (vector[index] ?? Number.NaN), 0));
}

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? Number.NaN), 0);
}
