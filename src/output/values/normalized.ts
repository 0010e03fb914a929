const MARKS = /([\p{M}\uff9e\uff9f]{32})/u;
const SHORT = 1000;

/** `normalize` in linear time. It sorts a run of combining marks in quadratic time, so a long run goes in pieces. */
export function normalized(text: string, form: "NFC" | "NFKC"): string {
  if (!/[^\0-~]/.test(text)) return text;
  if (text.length <= SHORT) return text.normalize(form);
  const pieces = text.split(MARKS);
  return pieces.map((piece) => piece.normalize(form)).join("");
}
