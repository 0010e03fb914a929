// How models write a tool call when the server fails to lift it out of the text. Models mix the dialects, so any form
// may stand in any frame. The patterns keep to the limits of `streamPattern`.

import { anyOf, pattern } from "./repairs/patterns.ts";

export const GAP = /\s{0,64}/;
const NAME = /(?<name>[A-Za-z_][\w.:/-]{0,127})/;
const PLAIN_NAME = /(?:call:|functions\.|default_api\.)?(?<name>[A-Za-z_][\w.-]{0,127})(?::\d{1,4})?/;
/** DeepSeek's mark, whose bars are often doubled or made ASCII. */
const DSML = / ?[|｜]{1,2} ?DSML ?[|｜]{1,2} ?/;
/** `minimax:`, `seed:` and the like. */
const VENDOR = pattern`(?:[a-z]{2,12}:|longcat_|${DSML})?`;
/** Escaped, if a proxy took the markup out of a JSON string. */
const QUOTE = /(?:\\?["'])?/;
export const MINIMAX_MARK = /\]<\]minimax\[>\[/;
const CALL_TAG = /tool_calls?|tool-call|toolcall|TOOL_?CALL|tool_use|tool_code|function_?calls?/;
const TOOL_SEPARATOR = /<[|｜]tool[▁_]sep[|｜]>/;
export const JSON_FENCE = /`{3}(?:json|JSON|xml|python)?/;
/** Qwen2.5-Coder puts a call in these. They quote it, unless they are all of the reply. */
export const WRAPPER_LEADS = ["```", "<response>", "<json>", "<xml>"];
export const WRAPPER_TAG = /<(?<tag>response|json|xml)>/y;

/** The marks around one call or several. */
export interface Frame {
  opens: RegExp;
  closes?: RegExp;
  /** What must follow an opener that other text uses too. */
  before?: RegExp;
}

/** The call was lost, or never written. */
export const EMPTY_FRAME = pattern`<${CALL_TAG}>${GAP}</${CALL_TAG}>`;

export const FRAMES: readonly Frame[] = [
  // Hermes, Qwen, GLM, MiniMax, DSML, invoke XML, Seed, LongCat, Hunyuan, Nemotron, Granite, OLMo
  { opens: pattern`${MINIMAX_MARK}?<${VENDOR}${CALL_TAG}>`, closes: pattern`</${VENDOR}${CALL_TAG}>` },
  // DSML that has lost a part of its tag
  { opens: pattern`<${DSML}(?:tool_|function_)?calls>?`, closes: pattern`</${DSML}calls>` },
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
const NAME_ATTRIBUTE = pattern` name ?= ?${QUOTE}${NAME}${QUOTE}(?: [\w "'=-]{0,80})?>${ARGUMENTS_TAG}`;
const HARMONY_TAIL = /(?: ?(?:<\|(?:channel|constrain)\|>|commentary|analysis|json|code)){0,5}\s?(?:<\|message\|>)?/;
const ARGUMENTS_MARK = pattern`(?:\[CALL_ID\]\w{1,32})?\[ARGS\]|${TOOL_SEPARATOR}|<tool_sep>| ?<\|tool_call_argument_begin\|>`;

export const FORMS: readonly Form[] = [
  // Qwen3-Coder, Llama
  { head: pattern`<function[=/:(] ?["']?${NAME}["']?\)?[ ,=:]?>?` },
  { head: pattern`function=${NAME}>`, plain: true },
  { head: pattern`<function>${NAME}</function>`, plain: true },
  // Invoke XML, MiniMax, DSML, Step
  { head: pattern`<${VENDOR}(?:invoke|${CALL_TAG})${NAME_ATTRIBUTE}` },
  { head: pattern`<${VENDOR}invoke name="${NAME}" ?/>` },
  { head: pattern`<(?:function|tool)${NAME_ATTRIBUTE}`, plain: true },
  {
    head: pattern`(?:<invoke>${GAP})?<(?:tool_)?name>${NAME}\n?</(?:name|tool_name|parameter)>${ARGUMENTS_TAG}`,
    plain: true,
  },
  // Qwen's two templates, blended
  { head: pattern`\{"(?:function|name)="?${NAME}", ?"arguments":`, plain: true },
  // harmony, and what is left of it when the server drops its tokens
  { head: pattern`(?:<\|start\|>assistant ?)?<\|(?:channel|start)\|>[a-z]{1,12} to=${NAME}${HARMONY_TAIL}` },
  { head: pattern`(?:assistant)?(?:commentary|analysis|final)? ?to=${PLAIN_NAME}${HARMONY_TAIL}`, plain: true },
  // Qwen-Agent
  { head: pattern`✿FUNCTION✿: ?${NAME}${GAP}✿ARGS✿:` },
  // The form that OpenClaw reads from text
  { head: pattern`\[(?:tool: ?)?${PLAIN_NAME}\]`, plain: true },
  // How OpenClaw shows a model another model's calls
  { head: pattern`\[Tool Call: ${NAME}(?: \(ID: [\w|:.-]{1,128}\))?\]${GAP}Arguments:`, plain: true },
  // ReAct
  { head: pattern`Action: ${NAME}${GAP}Action Input:`, plain: true },
  // Pythonic
  { head: pattern`(?:\[(?:Calling tool:)?${GAP}|print\()${PLAIN_NAME}`, plain: true },
  // GLM, Kimi, DeepSeek, Mistral, Gemma
  { head: pattern`${PLAIN_NAME}${ARGUMENTS_MARK}?`, plain: true },
];

/** Cline's form, in which the tag is the tool's name. Any XML looks like this, so outside a frame its keys must be the tool's too. */
export const NAME_AS_TAG = /<(?<name>[\w.-]{1,128})>/y;

/**
 * How the frames and forms above begin, besides with a tool's name. Other text never meets their patterns, which are
 * slow to compile.
 */
export const MARKED_LEADS = ["<", "[TOOL_", "]<]", "✿", "```tool_", "function<", "functools"];
export const PLAIN_LEADS = [
  ...["<", "{", "call:", "functions.", "default_api.", "function=", "print(", "Action: "],
  ...["assistant", "commentary", "analysis", "final", "to="],
];
/** What follows the `[` of a plain form, besides a tool's name. */
export const BRACKETED_LEADS = [
  ..."{ \t\r\n",
  "tool:",
  "Tool Call: ",
  "Calling tool:",
  "call:",
  "functions.",
  "default_api.",
];

/** One argument between tags. */
export interface ParameterSyntax {
  opens: RegExp;
  closes: RegExp;
  /** It begins with no tag, so it shows no call by itself. */
  untagged?: true;
}

const KEY = /(?<key>[^\s"'<>=\\]{1,128})/;
const GLM_KEY_END = pattern`(?:</${VENDOR}arg_key>){1,2}(?:${GAP}<${VENDOR}arg_value>)?`;

export const PARAMETERS: readonly ParameterSyntax[] = [
  {
    opens: pattern`<${VENDOR}param(?:eter)?(?:=| name ?= ?| )${QUOTE}${KEY}${QUOTE}(?<attributes> [\w "'=]{0,80})?>`,
    closes: pattern`</${VENDOR}param(?:eter)?>`,
  },
  {
    opens: pattern`(?:<${VENDOR}arg_key>){1,2}${GAP}${KEY}${GAP}${GLM_KEY_END}`,
    closes: pattern`</${VENDOR}arg_value>`,
  },
  // GLM, with no tag before the key, or the wrong one
  {
    opens: pattern`(?:<tool_call>|<arg_key>)?(?<key>[\w-]{1,64})${GLM_KEY_END}`,
    closes: /<\/arg_value>/,
    untagged: true,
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
