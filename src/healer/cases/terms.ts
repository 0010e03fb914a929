import { wordsOf } from "./words.ts";

interface Node<Meaning> {
  next: Map<string, Node<Meaning>>;
  meaning?: Meaning;
}

/** Finds terms of several words, and gives each one's meaning once. A term that lies within another is not found. */
export type TermFinder<Meaning> = (words: readonly string[]) => Meaning[];

/** Of two terms with the same words, the later holds. */
export function termFinder<Meaning>(terms: Iterable<readonly [string, Meaning]>): TermFinder<Meaning> {
  const root: Node<Meaning> = { next: new Map() };
  for (const [term, meaning] of terms) {
    let node = root;
    for (const word of wordsOf(term)) {
      const next = node.next.get(word) ?? { next: new Map() };
      node.next.set(word, next);
      node = next;
    }
    node.meaning = meaning;
  }
  return (words) => {
    const found = new Set<Node<Meaning>>();
    let covered = 0;
    for (let start = 0; start < words.length; start++) {
      let longest: Node<Meaning> | undefined;
      let node = root.next.get(words[start] ?? "");
      for (let end = start + 1; node; node = node.next.get(words[end++] ?? "")) {
        if (node.meaning !== undefined && end > covered) [longest, covered] = [node, end];
      }
      if (longest) found.add(longest);
    }
    return [...found].map((node) => node.meaning as Meaning);
  };
}

export function termsIn(list: string): string[] {
  return list.split(",").map((term) => term.trim());
}
