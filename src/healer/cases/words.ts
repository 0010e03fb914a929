const WORD = /\p{Script=Han}|[a-z0-9]+|[^\P{L}\p{Script=Han}a-z]+/gu;
const BRAND = /^[A-Z][a-z]+[A-Z]+[a-z]*$/;
const HAN = /^[\u3400-\u9fff]/;
/** English and German alike, since one text may hold both. What is left keeps four letters, or three of a plural. */
const ENDING = /(?<=[a-z]{4})(?:ung|ing|e[dmn]?)$|(?<=[a-z]{3}ier)t$|(?<=[a-z]{2}[^s])s$|(?<=[a-z]{3}([a-z]))\1$/;
/** Their stems would be those of other words: embedded and embedding, Seite and seit. */
const WHOLE = new Set(
  "embedded embedding seite reasoning thinking processing rights rechte nonsense storung".split(" "),
);
const LONGEST_WORD = 40;

const FILLER = new Set(
  wordsOf(`a an the and or but of to in on at by for from with as is are was were be been it its this that i my me we our you
    he she they their there has have had do does did will would so if then than when while now just very also
    der die das den dem des ein eine einen einem und oder aber ist sind wird werden wurde hat habe ich mein mir er es sie sich
    im an auf aus bei mit von vom zu zum zur für dass 的 了 我 它 是 在 就 都 也 和 吗 呢 啊`),
);

/** Stems, without case or accents. Each Chinese character is a word. memorySearch is two, and OpenRouter one. */
export function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\w)['’](?=[a-z]\b)/gu, "")
    .replace(/[a-z]+/gi, (name) => (BRAND.test(name) ? name : name.replace(/(?<=[a-z]{2})(?=[A-Z])/g, " ")))
    .toLowerCase()
    .replaceAll("ß", "ss")
    .replace(/(?<=[^aeiouq\W])([aou])e(?=[a-z]{2})/g, "$1");
  return (plain.match(WORD) ?? []).map((word) => (word.length > 3 ? stemOf(word) : word));
}

function stemOf(word: string): string {
  const shorter = WHOLE.has(word) || word.length > LONGEST_WORD ? word : word.replace(ENDING, "");
  return shorter === word ? word : stemOf(shorter);
}

/** Words and pairs of words. A Chinese character says too little alone, so it counts only in pairs. */
export function featuresOf(words: readonly string[]): Set<string> {
  const telling = words.filter((word) => !FILLER.has(word));
  const pairs = telling.slice(1).map((word, index) => `${telling[index]} ${word}`);
  return new Set([...telling.filter((word) => !HAN.test(word)), ...pairs]);
}

export const SHORTEST_PART = 5;

/** Takes a word that is not known apart into those that are: Konfigurationsdatei, Firmenproxy, sessionstore. */
export function splitCompounds(words: readonly string[], isKnown: (word: string) => boolean): string[] {
  return words.flatMap((word) => {
    if (word.length < SHORTEST_PART + 3 || word.length > LONGEST_WORD || isKnown(word)) return word;
    for (let length = word.length - 3; length >= SHORTEST_PART; length--) {
      const [head, tail] = [word.slice(0, length), word.slice(-length)];
      if (isKnown(head)) return [head, ...splitCompounds([word.slice(length).replace(/^(?:ungs|s|en)/, "")], isKnown)];
      if (isKnown(tail)) return [stemOf(word.slice(0, -length)), tail];
    }
    return word;
  });
}

/** The cosine of two sets of features, from 0 to 1. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((feature) => b.has(feature)).length;
  return shared === 0 ? 0 : shared / Math.sqrt(a.size * b.size);
}
