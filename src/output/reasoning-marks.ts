/** How one family of models marks its reasoning, or its answer, in its text. */
export interface ReasoningDialect {
  opens?: string[];
  closes?: string[];
  /** What ends reasoning whose opener was in the prompt, and so is missing from the reply. */
  closesUnopened?: string[];
  opensAnswer?: string[];
  closesAnswer?: string[];
  /** The tag may also be an ordinary element or word, so it marks reasoning only before an answer. */
  ordinary?: boolean;
  /** The tags mark the answer only straight after reasoning, and if the conversation does not ask for them. */
  afterReasoning?: boolean;
  /** The marks are bare words. The opener is one only if a capital letter follows it. */
  bare?: boolean;
}

function tags(...names: string[]): ReasoningDialect {
  return pairs(
    names.map((name) => `<${name}>`),
    names.map((name) => `</${name}>`),
  );
}

function pairs(opens: string[], closes: string[]): ReasoningDialect {
  return { opens, closes, closesUnopened: closes };
}

function channel(name: string): string[] {
  const header = `<|channel|>${name}<|message|>`;
  return [header, `<|start|>assistant${header}`];
}

export const FINAL_TAG: ReasoningDialect = { opensAnswer: ["<final>"], closesAnswer: ["</final>"] };

const DIALECTS: readonly ReasoningDialect[] = [
  // DeepSeek, Qwen, GLM, MiniMax, and any model that is told to
  tags(
    "think",
    "think ",
    "thinking",
    "thinking ",
    "Think",
    "Thinking",
    "THINK",
    "THINKING",
    "mm:think",
    "seed:think",
    "antThinking",
  ),
  FINAL_TAG,
  // gpt-oss on Bedrock; Gemini and EXAONE
  { ...tags("reasoning", "Reasoning", "REASONING"), ordinary: true },
  { ...tags("thought", "Thought"), ordinary: true },
  // Hunyuan
  { opensAnswer: ["<answer>"], closesAnswer: ["</answer>"], ordinary: true, afterReasoning: true },
  // Kimi
  pairs(["◁think▷"], ["◁/think▷"]),
  // Mistral
  pairs(["[THINK]"], ["[/THINK]"]),
  // Gemma
  pairs(["<|channel>thought"], ["<channel|>"]),
  // Cohere
  {
    ...pairs(["<|START_THINKING|>"], ["<|END_THINKING|>"]),
    opensAnswer: ["<|START_RESPONSE|>"],
    closesAnswer: ["<|END_RESPONSE|>"],
  },
  // OpenThinker
  {
    ...pairs(["<|begin_of_thought|>"], ["<|end_of_thought|>"]),
    opensAnswer: ["<|begin_of_solution|>"],
    closesAnswer: ["<|end_of_solution|>"],
  },
  // gpt-oss's harmony
  {
    opens: channel("analysis"),
    closes: ["<|end|>"],
    closesUnopened: ["<|end|><|start|>assistant<|channel|>final<|message|>"],
    opensAnswer: [...channel("final"), "<|channel|>final <|constrain|>json<|message|>"],
    closesAnswer: ["<|return|>", "<|end|>"],
  },
  // The same, from a server that drops special tokens
  { opens: ["analysis"], closes: ["assistantfinal", "assistantcommentary"], ordinary: true, bare: true },
];

const ROLES = ["opens", "closes", "closesUnopened", "opensAnswer", "closesAnswer"] as const;

export interface Mark {
  text: string;
  role: (typeof ROLES)[number];
  dialect: ReasoningDialect;
}

const LONGEST_FIRST = DIALECTS.flatMap((dialect) =>
  ROLES.flatMap((role) => (dialect[role] ?? []).map((text): Mark => ({ text, role, dialect }))),
).sort((a, b) => b.text.length - a.text.length);

/** What ends reasoning wherever it stands, and is no ordinary word or element. */
export const CLOSERS: readonly string[] = DIALECTS.flatMap(({ ordinary, closesUnopened = [] }) =>
  ordinary ? [] : closesUnopened,
);

/** By their first character, and by their first two. */
export const MARKS: ReadonlyMap<string, readonly Mark[]> = new Map(
  [1, 2].flatMap((length) => [...Map.groupBy(LONGEST_FIRST, ({ text }) => text.slice(0, length))]),
);

export function mentions(text: string, dialect: ReasoningDialect): boolean {
  return !dialect.bare && ROLES.some((role) => dialect[role]?.some((mark) => text.includes(mark)));
}

/** What follows a tag in a sentence about it. */
export const AFTER_MENTION: readonly string[] = [
  ...[" is ", " are ", " and <", " or <", " tag", " token", " block", " element", " marks ", " opens ", " closes "],
  ...["...<", "…<", " ... <", "(http"],
  ...["标签", "标记", "是一个", "是一种", "和<", "和 <"].flatMap((word) => [word, ` ${word}`]),
];

const BEGINS_AS_REASONING =
  /^\s*(?:(?:okay|ok|alright|so|hmm|well),? )?(?:the user|we need|I (?:need|should|will answer)|let me think)|^\s*(?:(?:好的?|嗯|首先)[，,]\s?)?(?:用户(?:想|问|要|在|说|让|希望|询|需要|请求)|我需要|让我想)/i;

/**
 * Whether a closer ends reasoning although it follows a colon or a Chinese word, as a mention of it would. A template
 * puts a line break after it.
 */
export function closesInSentence(before: string, after: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(after.trimStart()[0] ?? "") && after[0] !== "\n") return false;
  if (after.trim() === "") return false;
  return BEGINS_AS_REASONING.test(before) || (after[0] === "\n" && /[^\s是为用以签]$/.test(before.slice(-1)));
}

const OPENING_QUOTE = /(?:(?<=[\s(:,]|\P{ASCII})(?:`{1,2}|\*{1,2}|["'_])|[“‘「(（])$/u;
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’", "「": "」", "(": ")", "（": "）" };

/** What would follow a tag that `before` opens a quotation or an emphasis for. */
export function closersOfQuote(before: string): string[] {
  const quote = OPENING_QUOTE.exec(before)?.[0];
  return quote ? [CLOSING_QUOTES[quote] ?? quote] : [];
}

const CALL_ELEMENT = /<(\/?)(?:tool_call|parameter|arg_value|invoke|function)[\s=>]/g;

/** Whether what follows `text` stands in a code fence or span, a string, or the arguments of a call written as text. */
export function endsInQuote(text: string): boolean {
  const line = text.slice(text.lastIndexOf("\n") + 1);
  if (/^(?: {4}|\t|\s*>)/.test(line)) return true;
  const unquoted = line.replace(/\\./g, "").replace(/(`+).+?\1|"[^"]*"|“[^“”]*”|「[^「」]*」/g, "");
  if (/[`"“「]/.test(unquoted.replace(/^\s*```+$/, ""))) return true;

  let fence = "";
  for (const [, run = ""] of text.matchAll(/^[ \t]*(`{3,}(?![^\n]*[^`\n]`)|~{3,})/gm)) {
    if (fence === "") fence = run;
    else if (run.startsWith(fence)) fence = "";
  }
  let depth = 0;
  for (const [, closes] of text.matchAll(CALL_ELEMENT)) depth = Math.max(0, depth + (closes ? -1 : 1));
  return fence !== "" || depth > 0;
}
