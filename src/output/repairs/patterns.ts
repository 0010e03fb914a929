/** A pattern made of others. It is sticky, for `matchAt`. */
export function pattern(parts: TemplateStringsArray, ...inner: RegExp[]): RegExp {
  return new RegExp(String.raw(parts, ...inner.map(({ source }) => `(?:${source})`)), "y");
}

export function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "y");
}

const SYNTAX_OR_ATOM = /(\(\?(?::|<\w+>)|[()|?*+]|\{\d+(?:,\d*)?\})|\[(?:\\.|[^\\\]])*\]|\\?./g;

/** A pattern for text that is still arriving. */
export interface StreamPattern {
  whole: RegExp;
  /** Also matches a beginning of `whole` that runs to the end of the text. */
  begun: RegExp;
}

/** The pattern may use no anchor, lookaround or back reference, and must bound its repeats. */
export function streamPattern({ source }: RegExp, flags: "y" | "g" = "y"): StreamPattern {
  const begun = source.replace(SYNTAX_OR_ATOM, (atom, syntax) => syntax ?? `(?:${atom}|$)`);
  return { whole: new RegExp(source, flags), begun: new RegExp(begun, flags) };
}
