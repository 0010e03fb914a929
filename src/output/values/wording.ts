import type { Words } from "../../journal/causes.ts";

const LONGEST = 60;

export function shortened(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
}

/** A value as an objection quotes it. */
export function quoted(value: unknown): string {
  const text = typeof value === "string" ? value.trim() : (JSON.stringify(value) ?? String(value));
  const short = shortened(text, LONGEST);
  return typeof value === "string" ? JSON.stringify(short) : short;
}

/** `clause` follows the quoted value. */
export function about(value: unknown, clause: Words): Words {
  return { en: `${quoted(value)} ${clause.en}`, zh: `${quoted(value)} ${clause.zh}` };
}

export function joinedClauses(clauses: readonly Words[]): Words {
  return { en: clauses.map(({ en }) => en).join("; "), zh: clauses.map(({ zh }) => zh).join("；") };
}

export function ambiguity(readings: string[]): Words {
  const shown = [...new Set(readings)].slice(0, 6);
  return { en: `is ambiguous: it may mean ${shown.join(" or ")}`, zh: `有歧义：可能是 ${shown.join(" 或 ")}` };
}
