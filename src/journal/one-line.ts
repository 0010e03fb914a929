/** Text from a model, a request or a command must not steer a terminal, or forge a line of ours. */
export function oneLine(text: string, longest = Infinity): string {
  const line = text.replace(/[\r\n\t]+/g, " ").replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?");
  return line.length > longest ? `${line.slice(0, longest).toWellFormed()}…` : line;
}

/** JSON for a terminal. It parses to the same value, with escapes for what `JSON.stringify` lets through. */
export function printableJson(value: unknown, indent?: number): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(value, null, indent);
  return json.replace(/[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => character.split("").map(escaped).join(""));
}
