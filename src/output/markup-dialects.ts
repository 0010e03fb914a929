/** How models begin a tool call when the server fails to lift it out of the text. */
export const CALL_OPENERS: readonly string[] = [
  // Hermes, Qwen, GLM
  "<tool_call>",
  "<tool_calls>",
  // Qwen3-Coder, Llama
  "<function=",
  // Invoke XML, MiniMax
  "<function_calls>",
  '<invoke name="',
  "<minimax:tool_call>",
  // DeepSeek
  "<｜tool▁calls▁begin｜>",
  "<｜tool▁call▁begin｜>",
  "<｜DSML｜tool_calls>",
  "<｜DSML｜function_calls>",
  '<｜DSML｜invoke name="',
  // Kimi
  "<|tool_calls_section_begin|>",
  "<|tool_call_begin|>",
  // Mistral
  "[TOOL_CALLS]",
];

/** What may follow an opener in a call. In prose about the tag, a word or the closing tag follows. */
export const CALL_BODIES: readonly string[] = [
  ...['"', "'", " ", "\n", "\r"].map((next) => `{${next}`),
  ...["function", "invoke", "name>", "tool", "|", "｜"].map((next) => `<${next}`),
  "[{",
  "[\n",
  "functions.",
  "function<",
];

/** A tool's name may follow an opener too, and then one of these. A space would make it a word in a sentence. */
export const AFTER_TOOL_NAME: readonly string[] = ["<", ">", '"', "(", "{", "[", "\n", "\r", " {", " <"];

/** OpenClaw itself turns a reply that begins with this into a call. */
export const OPENER_THAT_OPENCLAW_READS = "<function=";
