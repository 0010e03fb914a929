import { printableJson } from "../journal/one-line.ts";

export { localeLanguage } from "../journal/language.ts";

export interface JsonOption {
  json?: boolean;
}

/** The data as JSON if that was asked for, and otherwise the lines. */
export function print({ json }: JsonOption, data: unknown, lines: () => string[]): void {
  const text = json ? printableJson(data, 2) : lines().join("\n");
  if (text !== "") console.log(text);
}

/** Follows what was printed, and leaves JSON alone on stdout. */
export function printNote({ json }: JsonOption, note: string): void {
  (json ? console.error : console.log)(note);
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
