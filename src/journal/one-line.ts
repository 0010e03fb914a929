/** Text from a model, a request or a command must not steer a terminal, or forge a line of ours. */
export function oneLine(text: string, longest = Infinity): string {
  const line = text.replace(/[\r\n\t]+/g, " ").replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?");
  return line.length > longest ? `${line.slice(0, longest).toWellFormed()}…` : line;
}
