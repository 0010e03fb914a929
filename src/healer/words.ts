import type { Words } from "../journal/causes.ts";

export function joinWords(...sentences: (Words | false)[]): Words {
  const said = sentences.filter((sentence) => sentence !== false);
  return { en: said.map(({ en }) => en).join(" "), zh: said.map(({ zh }) => zh).join("") };
}
