/** The whole text, in pieces of at most `longest` characters that end with a line or a sentence where they can. */
export function piecesOf(text: string, longest: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > longest) {
    const window = text.slice(start, start + longest);
    const breaks = ["\n", "。", ". ", " "].map((mark) => window.lastIndexOf(mark) + 1);
    const length = breaks.find((at) => at > longest / 2) ?? longest - Number(/[\ud800-\udbff]$/.test(window));
    pieces.push(window.slice(0, length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}
