// A list of names that YAML reads as one odd name, which would never match. Quotes say that a value is meant as it is.

/** A folder begins with `/` or `~`, so a comma before anything else is part of its name. */
export type ListKind = "names" | "folders";

export interface Written {
  value: string;
  /** As it stands in the file, with its line breaks. */
  source: string;
  /** In a list, and not in place of one. */
  isItem: boolean;
  beginsLine: boolean;
}

const BULLET = /^\s*(?:-(?!-)|[－—–•·・]|\d+[.)、]\s)/;
const IN_QUOTES = /^[「『＂＇].*[」』＂＇]$/;
/** As an item, `【广告】` is a term. */
const IN_BRACKETS = /^[【［[].*[】］\]]$/;
/** `Total (net, EUR)`, `*.{bak,tmp}` and `1,000`. */
const OWN_COMMAS = /\([^()]*\)|（[^（）]*）|\{[^{}]*\}|(?<=\d),(?=\d{3}(?!\d))/g;
const DIVIDER = /[,，、；､﹐﹑]/;
/** Commands have these marks too, so they divide only single words. */
const DIVIDED_WORDS = /^[\p{L}\d.+#_-]+(?:\s?[;|｜]\s?[\p{L}\d.+#_-]*)+$|^[!-~]+。$/u;
const NEXT_FOLDER = /[,，、;；]\s*(?:[/~]|[A-Za-z]:[\\/]|$)/;

/** How a sentence begins, up to its first comma. */
const OPENING =
  /^(?:as an? [^,，]+|(?:I'm |I am )?sorry|I apologi[sz]e|unfortunately|however|sure|certainly|of course|yes|no|hello|hi|[很非常]*抱歉|对不起|不好意思|作为[^,，]+|好的|当然|[你您]好|首先|总之|综上所述)[,，]/i;
const GOES_ON = /^\s*(?:$|(?:I|we|but|here|this|that|it)\b|[我但这请]|以下)/i;
/** What a sentence has and a name has not. */
const OF_SENTENCES =
  /\b(?:I|[Ww]e|[Yy]ou|is|are|was|not|no|cannot|but|please|the|to)\b|[我你您请吗呢了]|无法|不能|[.!?。！？]$/;

export function listSlipIn(written: Written, kind: ListKind): string | undefined {
  const { value, source, isItem, beginsLine } = written;
  const lines = source.trim().split("\n");
  if (lines.slice(beginsLine ? 0 : 1).some((line) => BULLET.test(line))) {
    return "an item of a list needs an ASCII dash and a space, in line with the other dashes; write - a";
  }
  if (lines.length > 1 && !readsAsSentence(written)) return "these lines are read as one item; begin each with a dash";
  if (IN_QUOTES.test(value)) return "full-width quotes are no quotes in YAML; write straight ones";
  if (!isItem && IN_BRACKETS.test(value)) return "full-width brackets make no list; write [a, b]";
  if (/\s\/\/(?:\s|\p{Script=Han})/u.test(value)) return "a comment begins with #, not with slashes; write # there";
  if (!(kind === "folders" ? NEXT_FOLDER.test(value) : seemsDivided(written))) return undefined;
  return "this is read as one item, punctuation and all; write a list as [a, b], or one item after each dash";
}

function seemsDivided(written: Written): boolean {
  const { value } = written;
  return DIVIDED_WORDS.test(value) || (DIVIDER.test(value.replace(OWN_COMMAS, "_")) && !readsAsSentence(written));
}

/** Whoever wrote a dash knows how to list, so there less is asked. `I cannot, I am sorry` without one may be two terms. */
function readsAsSentence({ value, isItem }: Written): boolean {
  if (value.includes("、")) return false;
  const opening = OPENING.exec(value)?.[0];
  const rest = value.slice(opening?.length);
  if (!isItem) return opening !== undefined && GOES_ON.test(rest) && !DIVIDER.test(rest);
  return opening !== undefined || (OF_SENTENCES.test(value) && !DIVIDER.test(value.slice(-1)));
}
