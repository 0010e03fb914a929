/** How much prose on each side of the markup is read. */
export const PROSE_CHARS = 300;

export const words = (english: string, chinese: string): RegExp =>
  new RegExp(`\\b(?:${english})(?![\\w/-]|\\.\\w)|${chinese}`, "i");

/** The model says that it is about to act. */
const ACTS = words(
  "let me|let['’]s|I['’]ll|I will|I['’]m (?:going|\\w+ing)|I am (?:going|\\w+ing)|I (?:need|have|want) to|I should|I(?:['’]d| would) like to|we need to|time to|^to (?:see|check|find|get)|" +
    "one moment|a moment|hold on|on it|^(?:now |first,? |next,? )?(?:check|look|search|read|runn|call|fetch|gett|writ|open|try|list|sav|send|creat|updat)ing|" +
    "^(?:ok|okay|sure|alright|certainly|of course|got it|now|next|then|and|also)\\W*$",
  "我来|让我|我先|我将|我会|我去|我帮|我再|我需要|我现在|我这就|我查|我看|正在|马上|稍等|稍候|^(?:好的?|然后|接着)[。！，：]?$",
);
/** The markup is shown, or refused, whatever else the sentence says. */
const SHOWS = words(
  "for (?:example|instance)|e\\.g|such as|looks? (?:something )?like(?: this| so| the following)?\\W*$|like (?:this|so)\\W*$|" +
    "(?:show|give)(?: you)? (?:how|what|an example|the (?:format|syntax))|(?:let me|I['’]ll|I will) (?:explain|describe|quote|repeat)|demonstrat\\w+|illustrat\\w+|hypothetical\\w*|" +
    "(?:not|never|(?:wo|do|did|have)n['’]t|refuse to)(?: going to| actually)? (?:run|execut|call|paste)\\w*|if you (?:want|confirm|approve)|(?:shall|should) I",
  "例如|比如|举例|举个例|示例如下|像这样|演示|假如|假设|(?:不要|不会|没有|并未|请勿|切勿|拒绝)(?:真的|实际)?(?:执行|运行|调用)",
);
/** The sentence is about the markup. */
const DISCUSSES = words(
  "examples?|syntax|markup|tags|dialect|chat template|(?:call|calling|XML|JSON|Hermes|this|following) format|format is|Qwen\\w*|Hermes|Llama|Mistral|DeepSeek",
  "示例|例子|语法|标签|调用格式|格式(?:是|为|如下)|写法",
);
/** The sentence reports someone else's words, if it leads into the markup. */
const REPORTS = words(
  "format|Python|code|template|sample|payload|JSON|XML|snippet|would|could|might|you (?:can|should|write|send|use)|says?|said|reads|wrote|writes|" +
    "contain(?:s|ed)|shows|emit(?:s|ted)?|outputs?|returns|returned|produce[sd]|sent|quote[sd]?|logs?|contents|verbatim|translation",
  "格式|模板|有一段|写着|写道|包含|内容|输出|日志|原文|翻译|你可以|会写|会生成",
);
const POINTS_BACK = /^(?:th(?:at|is)(?: is|['’]s) (?:how|what|just|only)|the above)|^(?:以上|上面|上述|这就是|这只是)/i;

const SENTENCE_BREAK = /(?<=[.!?])(?<!e\.g\.)\s+|(?<=[。！？])|\n+/;

/** `alone`: there are no words. `unsaid`: they are about something else. `unclear`: they may be about the markup. */
export type Stance = "shows" | "acts" | "alone" | "unsaid" | "unclear";

/**
 * What the words around some markup make of it. `after` is unknown if the markup is too broken to have an end.
 * Only English and Chinese are read; punctuation and layout count in any language.
 */
export function stanceOf(before: string, after: string | undefined): Stance {
  const lead = before.trim().split(SENTENCE_BREAK).at(-1) ?? "";
  const trail = after?.trim().split(SENTENCE_BREAK)[0] ?? "";
  if (lead === "" && trail === "") return "alone";
  const lineBefore = before.slice(before.lastIndexOf("\n") + 1).trimEnd();
  const acts = ACTS.test(lead);

  const isEnclosed = /[“‘「『(（|]$|(?:^|[\s:：])["']$/.test(lineBefore) || /[[{]$|["}\]],$|":$/.test(lead);
  if (isEnclosed || SHOWS.test(lead)) return "shows";
  const goesOn = trail !== "" && !ACTS.test(trail);
  if (goesOn && [POINTS_BACK, DISCUSSES, SHOWS].some((cue) => cue.test(trail))) return "shows";
  const beginsInSentence = /[\p{L},，]$/u.test(lineBefore);
  const isInSentence =
    after === undefined
      ? beginsInSentence && !acts
      : /^[ \t]*(?:[a-z,，)）"”'」、]|[是就会表这])/.test(after) || (beginsInSentence && /^[ \t]*\S/.test(after));
  if (isInSentence) return acts ? "unclear" : "shows";
  if (acts) return "acts";
  const leadsIn = /[^.!?。！？]$/.test(lead);
  if (DISCUSSES.test(lead) || (leadsIn && REPORTS.test(lead))) return "shows";
  return goesOn && /[:：]$/.test(lead) ? "unclear" : "unsaid";
}
