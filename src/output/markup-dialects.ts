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

/** What may follow an opener in a call, besides a tool's name. In prose about the tag, a word follows. */
export const CALL_BODIES: readonly string[] = ["{", "[{", "<", "functions.", "function<"];

/** OpenClaw itself turns a reply that begins with this into a call. */
export const OPENER_THAT_OPENCLAW_READS = "<function=";
