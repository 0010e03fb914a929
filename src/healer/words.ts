import type { Words } from "../journal/causes.ts";

export function joinWords(...sentences: (Words | false | undefined)[]): Words {
  const said = sentences.filter((sentence) => !!sentence);
  return { en: said.map(({ en }) => en).join(" "), zh: said.map(({ zh }) => zh).join("") };
}

export function mapWords({ en, zh }: Words, change: (text: string) => string): Words {
  return { en: change(en), zh: change(zh) };
}

/** To the minute. */
export function timeText(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
