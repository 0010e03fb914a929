// How models write a tool call when the server fails to lift it out of the text. Models mix the dialects, so any form
// may stand in any frame. The patterns keep to the limits of `streamPattern`.

import { anyOf, pattern } from "./repairs/patterns.ts";

export const GAP = /\s{0,64}/;
const NAME = /(?<name>[A-Za-z_][\w.:/-]{0,127})/;
const PLAIN_NAME = /(?:call:|functions\.|default_api\.)?(?<name>[A-Za-z_][\w.-]{0,127})(?::\d{1,4})?/;
/** `minimax:`, `seed:`, `longcat_`, or DeepSeek's mark, whose bars are often doubled or made ASCII. */
const VENDOR = /(?:[a-z]{2,12}:|longcat_| ?[|｜]{1,2} ?DSML ?[|｜]{1,2} ?)?/;
export const MINIMAX_MARK = /\]<\]minimax\[>\[/;
const CALL_TAG = /tool_calls?|tool-call|toolcall|TOOL_?CALL|tool_use|tool_code|function_?calls?/;
const TOOL_SEPARATOR = /<[|｜]tool[▁_]sep[|｜]>/;
export const JSON_FENCE = /`{3}(?:json|xml|python)?/;

/** The marks around one call or several. */
export interface Frame {
  opens: RegExp;
  closes?: RegExp;
  /** What must follow an opener that other text uses too. */
  before?: RegExp;
}

export const FRAMES: readonly Frame[] = [
  // Hermes, Qwen, GLM, MiniMax, DSML, invoke XML, Seed, LongCat, Hunyuan, Nemotron, Granite, OLMo
  { opens: pattern`${MINIMAX_MARK}?<${VENDOR}${CALL_TAG}>`, closes: pattern`</${VENDOR}${CALL_TAG}>` },
  // Qwen2.5-Coder
  { opens: /<(?:tools?|function)>/, closes: /<\/tools?>/, before: /\[?\s{0,64}\{/ },
  // DeepSeek V3, V3.1 and R1, Step, Kimi
  {
    opens: /< ?[|｜] ?tool[▁_ ]calls?[▁_ ](?:section_)?begin ?[|｜] ?>/,
    closes: /< ?[|｜] ?tool[▁_ ]calls?[▁_ ](?:section_|argument_)?end ?[|｜] ?>/,
  },
  { opens: pattern`function${TOOL_SEPARATOR}` },
  // Llama
  { opens: /<\|python_(?:tag|start)\|>/, closes: /<\|(?:python_end|eom_id|eot_id|eom|eot)\|>/ },
  // Mistral, LM Studio, MiniMax
  { opens: /\[TOOL_(?:CALLS?|REQUEST)\]/, closes: /\[(?:\/TOOL_CALLS?|END_TOOL_REQUEST)\]/ },
  // harmony with no recipient
  {
    opens: /(?:<\|start\|>assistant)?<\|channel\|>commentary ?(?:<\|constrain\|> ?)?(?:json)?<\|message\|>/,
    closes: /<\|(?:call|end|return)\|>/,
    before: /\{/,
  },
  // Gemma 4, Granite, Phi, LFM
  { opens: /<\|tool_calls?(?:_start)?\|?>/, closes: /<\|?\/?tool_calls?\|>/ },
  // FunctionGemma
  { opens: /<start_function_call>/, closes: /<end_function_call>(?:<start_function_response>)?/ },
  // Gemma 3
  { opens: /`{3}tool_(?:code|calls?)\r?\n/ },
  // InternLM
  { opens: /<\|action_start\|> ?<\|plugin\|>/, closes: /<\|action_end\|>/ },
  // Command
  { opens: /<\|START_ACTION\|>/, closes: /<\|END_ACTION\|>/ },
  // Apertus
  { opens: /<\|tools_prefix\|>/, closes: /<\|tools_suffix\|>/ },
  // Phi-4-mini
  { opens: /functools/, before: /\[\s{0,64}\{/ },
];

/** Ends a list of parameters. */
export const CALL_END = anyOf([
  pattern`</${VENDOR}(?:function|invoke|parameters|arguments|args)>`,
  ...FRAMES.flatMap(({ closes }) => closes ?? []),
]);

/** Means nothing beside a call. */
export const FILLER = anyOf([MINIMAX_MARK, /<\|im_end\|>|<｜end▁of▁sentence｜>|<\/s>|<end_of_turn>|<\/arg_value>/]);

/** The part of a call that names the tool. The arguments follow as JSON, in Python's way, or as parameters. */
export interface Form {
  head: RegExp;
  /** Other text looks like this too. It counts outside a frame only for an offered tool, where a sentence may begin. */
  plain?: true;
}

const ARGUMENTS_TAG = pattern`(?:${GAP}<(?:parameters|arguments|args)>)?`;
const NAME_ATTRIBUTE = pattern` name ?= ?["']?${NAME}["']?(?: [\w "'=-]{0,80})?>${ARGUMENTS_TAG}`;
const HARMONY_TAIL = /(?: ?(?:<\|(?:channel|constrain)\|>|commentary|analysis|json|code)){0,5}\s?(?:<\|message\|>)?/;
const ARGUMENTS_MARK = pattern`(?:\[CALL_ID\]\w{1,32})?\[ARGS\]|${TOOL_SEPARATOR}| ?<\|tool_call_argument_begin\|>`;

export const FORMS: readonly Form[] = [
  // Qwen3-Coder, Llama
  { head: pattern`<function[=/:(] ?["']?${NAME}["']?\)?[ ,=:]?>?` },
  { head: pattern`function=${NAME}>`, plain: true },
  { head: pattern`<function>${NAME}</function>`, plain: true },
  // Invoke XML, MiniMax, DSML, Step
  { head: pattern`<${VENDOR}(?:invoke|${CALL_TAG})${NAME_ATTRIBUTE}` },
  { head: pattern`<(?:function|tool)${NAME_ATTRIBUTE}`, plain: true },
  { head: pattern`(?:<invoke>${GAP})?<(?:tool_)?name>${NAME}</(?:tool_)?name>${ARGUMENTS_TAG}`, plain: true },
  // harmony, and what is left of it when the server drops its tokens
  { head: pattern`(?:<\|start\|>assistant ?)?<\|(?:channel|start)\|>[a-z]{1,12} to=${NAME}${HARMONY_TAIL}` },
  { head: pattern`(?:assistant)?(?:commentary|analysis|final)? ?to=${PLAIN_NAME}${HARMONY_TAIL}`, plain: true },
  // Qwen-Agent
  { head: pattern`✿FUNCTION✿: ?${NAME}${GAP}✿ARGS✿:` },
  // The form that OpenClaw reads from text
  { head: pattern`\[(?:tool: ?)?${PLAIN_NAME}\]`, plain: true },
  // Pythonic
  { head: pattern`(?:\[${GAP}|print\()${PLAIN_NAME}`, plain: true },
  // GLM, Kimi, DeepSeek, Mistral, Gemma
  { head: pattern`${PLAIN_NAME}${ARGUMENTS_MARK}?`, plain: true },
];

/** Cline's form, in which the tag is the tool's name. Any XML looks like this, so it counts only in a frame. */
export const NAME_AS_TAG = /<(?<name>[\w.-]{1,128})>/y;

/** One argument between tags. */
export interface ParameterSyntax {
  opens: RegExp;
  closes: RegExp;
}

const KEY = /(?<key>[^\s"'<>=]{1,128})/;

export const PARAMETERS: readonly ParameterSyntax[] = [
  {
    opens: pattern`<${VENDOR}param(?:eter)?(?:=| name ?= ?| )["']?${KEY}["']?(?<attributes> [\w "'=]{0,80})?>`,
    closes: pattern`</${VENDOR}param(?:eter)?>`,
  },
  {
    opens: pattern`<${VENDOR}arg_key>${GAP}${KEY}${GAP}</${VENDOR}arg_key>(?:${GAP}<${VENDOR}arg_value>)?`,
    closes: pattern`</${VENDOR}arg_value>`,
  },
];

/** The keys of a call that is written as one JSON object. */
export const ENVELOPE = {
  name: ["name", "tool_name", "tool", "function", "function_name", "recipient_name", "action"],
  arguments: ["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"],
  /** Hold the call, or a list of calls. */
  wrappers: ["function", "function_call", "functionCall", "tool_call", "tool_calls", "tool_uses"],
  ignored: ["type", "id", "index", "call_id", "tool_call_id"],
};

/** Follows a call when the model goes on to make up its result. */
export const INVENTED_RESULT = /<[|｜]?(?:tool|function)[_▁](?:response|result|output)|\[TOOL_RESULTS?\]|✿RESULT✿/;
