// Replies with tool-call markup, for the tests of the repairs and of the scanner.

const object = (properties, required = []) => ({ type: "object", properties, required });
const string = { type: "string" };

export const TOOLS = [
  { name: "forecast", parameters: object({ city: string, days: { type: "integer" } }, ["city"]) },
  { name: "list_jobs", parameters: object({}) },
  { name: "write", parameters: object({ path: string, content: string }, ["path", "content"]) },
  { name: "exec", parameters: object({ command: string }, ["command"]) },
];

const ARGS = '{"city": "Bern", "days": 2}';
export const JSON_CALL = `{"name": "forecast", "arguments": ${ARGS}}`;
export const CALL = `<tool_call>\n${JSON_CALL}\n</tool_call>`;
const QWEN =
  "<function=forecast>\n<parameter=city>\nBern\n</parameter>\n<parameter=days>\n2\n</parameter>\n</function>";
const INVOKE =
  '<invoke name="forecast">\n<parameter name="city">Bern</parameter>\n<parameter name="days">2</parameter>\n</invoke>';
const GLM = "<arg_key>city</arg_key>\n<arg_value>Bern</arg_value>\n<arg_key>days</arg_key>\n<arg_value>2</arg_value>";
const DSML = `<｜DSML｜function_calls>\n${INVOKE.replace(/<(\/?)/g, "<$1｜DSML｜")
  .replace('"city"', '"city" string="true"')
  .replace('"days"', '"days" string="false"')}\n</｜DSML｜function_calls>`;
const PYTHON = "forecast(city='Bern', days=2)";
const MARK = "]<]minimax[>[";

/** Each is one call of `forecast` for two days in Bern. */
export const DIALECTS = {
  Hermes: CALL,
  "Hermes, no closing tag": `<tool_call>\n${JSON_CALL}`,
  "Hermes, no opening tag": `${JSON_CALL}\n</tool_call>`,
  "Hermes, doubled tags": `<tool_call>\n${CALL}\n</tool_call>`,
  "Hermes, fenced inside": `<tool_call>\n\`\`\`json\n${JSON_CALL}\n\`\`\`\n</tool_call>`,
  "Hermes, one brace short": `<tool_call>${JSON_CALL.slice(0, -1)}</tool_call>`,
  "Hermes, one brace more": `<tool_call>${JSON_CALL}}</tool_call>`,
  "Hermes, doubled braces": `<tool_call>{{"name": "forecast", "arguments": {${ARGS}}}}</tool_call>`,
  "Hermes, Python's quotes": `<tool_call>{'arguments': {'city': 'Bern', 'days': 2,}, 'name': 'forecast'}</tool_call>`,
  "Hermes, encoded arguments": `<tool_call>{"name": "forecast", "arguments": ${JSON.stringify(ARGS)}}</tool_call>`,
  "Hermes, flat": '<tool_call>{"name": "forecast", "city": "Bern", "days": 2}</tool_call>',
  "Hermes, name outside": `<tool_call>forecast\n${ARGS}\n</tool_call>`,
  "Hermes, as elements": `<tool_call>\n<name>forecast</name>\n<arguments>${ARGS}</arguments>\n</tool_call>`,
  "Qwen3-Coder": `<tool_call>\n${QWEN}\n</tool_call>`,
  "Qwen3-Coder, no frame": QWEN,
  "Qwen3-Coder, no opening tag": `${QWEN}\n</tool_call>`,
  "Qwen3-Coder, no </parameter>": QWEN.replaceAll("</parameter>\n", ""),
  "Qwen3-Coder, no </function>": `<tool_call>\n${QWEN.replace("</function>", "</tool_call>")}`,
  "Qwen3-Coder, CRLF": QWEN.replaceAll("\n", "\r\n"),
  "Qwen2.5-Coder": `<tools>\n${JSON_CALL}\n</tools>`,
  "Qwen-Agent": `✿FUNCTION✿: forecast\n✿ARGS✿: ${ARGS}`,
  Seed: `<seed:tool_call>\n${QWEN}\n</seed:tool_call>`,
  "DeepSeek V3": `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>forecast\n\`\`\`json\n${ARGS}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜><｜end▁of▁sentence｜>`,
  "DeepSeek V3, no opening tokens": `function<｜tool▁sep｜>forecast\n\`\`\`json\n${ARGS}\n\`\`\`<｜tool▁call▁end｜>`,
  "DeepSeek V3.1": `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>forecast<｜tool▁sep｜>${ARGS}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  DSML: DSML,
  "DSML, ASCII bars": DSML.replaceAll("｜", "|"),
  "DSML, doubled bars": DSML.replaceAll("｜", "｜｜"),
  GLM: `<tool_call>forecast\n${GLM}\n</tool_call>`,
  "GLM, no opening tag": `forecast${GLM}</tool_call>`,
  LongCat: `<longcat_tool_call>forecast\n${GLM.replaceAll("arg_", "longcat_arg_")}\n</longcat_tool_call>`,
  Kimi: `<|tool_calls_section_begin|><|tool_call_begin|>functions.forecast:0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|><|tool_calls_section_end|>`,
  "Kimi, spaced": `<|tool_call_begin|> functions.forecast:3 <|tool_call_argument_begin|> ${ARGS} <|tool_call_end|>`,
  "Kimi, no tokens": `functions.forecast:0${ARGS}`,
  "Llama, bare": `{"name": "forecast", "parameters": ${ARGS}}`,
  "Llama, nested and open": `{"type": "function", "function": ${JSON_CALL}`,
  "Llama, python_tag": `<|python_tag|>{"type": "function", "name": "forecast", "parameters": ${ARGS}}<|eom_id|>`,
  "Llama, built-in style": '<|python_tag|>forecast.call(city="Bern", days=2)',
  "Llama, function tag": `<function=forecast>${ARGS}</function>`,
  "Llama, function tag with no >": `<function=forecast${ARGS}</function>`,
  "Llama, function tag with brackets": `<function=forecast>(${ARGS})</function>`,
  "Llama, name between tags": `<function>forecast</function>${ARGS}`,
  "Llama, pythonic": `[${PYTHON}]`,
  "Llama 4": `<|python_start|>[${PYTHON}]<|python_end|>`,
  "OpenAI's message": `{"tool_calls": [{"id": "call_1", "type": "function", "function": ${JSON_CALL}}]}`,
  "Mistral, old": `[TOOL_CALLS] [${JSON_CALL}]`,
  "Mistral, new": `[TOOL_CALLS]forecast[ARGS]${ARGS}</s>`,
  "Mistral, with an id": `[TOOL_CALLS]forecast[CALL_ID]a1b2c3d4e[ARGS]${ARGS}`,
  "Mistral, no tokens": `forecast${ARGS}`,
  "Mistral, bare array": `[\n  ${JSON_CALL}\n]`,
  "MiniMax M1": `<tool_calls>\n${JSON_CALL}\n</tool_calls>`,
  "MiniMax M2": `<minimax:tool_call>\n${INVOKE}\n</minimax:tool_call>`,
  "MiniMax, marked": `${MARK}<tool_call>\n${MARK}<invoke name="forecast">${MARK}<city>Bern${MARK}</city>${MARK}<days>2${MARK}</days>${MARK}</invoke>\n${MARK}</tool_call>`,
  harmony: `<|start|>assistant<|channel|>commentary to=functions.forecast <|constrain|>json<|message|>${ARGS}<|call|>`,
  "harmony, recipient first": `<|start|>assistant to=functions.forecast<|channel|>commentary json<|message|>${ARGS}<|call|>`,
  "harmony, no tokens": `assistantcommentary to=functions.forecast json${ARGS}`,
  "invoke XML": `<function_calls>\n${INVOKE}\n</function_calls>`,
  "invoke XML, no frame": INVOKE,
  "invoke XML, old":
    "<function_calls>\n<invoke>\n<tool_name>forecast</tool_name>\n<parameters>\n<city>Bern</city>\n<days>2</days>\n</parameters>\n</invoke>\n</function_calls>",
  Step: `<｜tool_calls_begin｜><｜tool_call_begin｜>function<｜tool_sep｜>${INVOKE.replace(/<(\/?)/g, "<$1steptml:")}<｜tool_call_end｜><｜tool_calls_end｜>`,
  "Gemma 4": '<|tool_call>call:forecast{city:<|"|>Bern<|"|>,days:2}<tool_call|>',
  "Gemma 3": `\`\`\`tool_code\nprint(default_api.${PYTHON})\n\`\`\``,
  FunctionGemma: "<start_function_call>call:forecast{city:<escape>Bern<escape>,days:2}<end_function_call>",
  Granite: `<|tool_call|>[${JSON_CALL}]`,
  "Phi-4": `functools[${JSON_CALL}]`,
  LFM: `<|tool_call_start|>[${PYTHON}]<|tool_call_end|>`,
  OLMo: `<function_calls>${PYTHON}</function_calls>`,
  Nemotron: `<TOOLCALL>[${JSON_CALL}]</TOOLCALL>`,
  InternLM: `<|action_start|><|plugin|>\n${JSON_CALL}<|action_end|>`,
  Command: `<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "forecast", "parameters": ${ARGS}}]<|END_ACTION|>`,
  Apertus: `<|tools_prefix|>[{"forecast": ${ARGS}}]<|tools_suffix|>`,
  "Qwen3-Coder, no <": `<tool_call>${QWEN.slice(1)}</tool_call>`,
  Cline: "<tool_call>\n<forecast>\n<city>Bern</city>\n<days>2</days>\n</forecast>\n</tool_call>",
  "MiniMax, options": '[TOOL_CALL]\n{tool => "forecast", args => {\n  --city "Bern"\n  --days 2\n}}\n[/TOOL_CALL]',
  LangChain: `{"action": "forecast", "action_input": ${ARGS}}`,
  "LM Studio": `[TOOL_REQUEST]${JSON_CALL}[END_TOOL_REQUEST]`,
  OpenClaw: `[forecast]\n${ARGS}\n[END_TOOL_REQUEST]`,
};

const ONE_LINE = CALL.replaceAll("\n", "");

/** The scanner lets these through. */
export const PLAIN_TEXT = [
  "if a < b && c[0] > d, see [this](link) <br>",
  "Qwen wraps its calls in <tool_call> tags.",
  "Qwen puts calls within <tool_call></tool_call> tags.",
  "Calls go between <tool_call> and </tool_call>.",
  "The tag is called <tool_call>",
  "[write](https://example.com) to us",
  "write (if you can) a note. exec is a tool.\nforecast: rain",
  `Like this: \`${ONE_LINE}\``,
  `Here: \`${CALL}\``,
  `Here: \`\`a \` b ${ONE_LINE}\`\``,
  `~~~\n${CALL}\n~~~\nDone.`,
  `\`\`\`json\n${JSON_CALL}\n\`\`\``,
  `Here:\n\`\`\`xml\n${CALL}\n\`\`\`\nand so on.`,
  `Here:\n\`\`\`\nStart with \`\`\`\n${CALL}\n\`\`\``,
  `\`\`\`\`md\n\`\`\`\n${CALL}\n\`\`\`\n\`\`\`\``,
  `Here:\n\`\`\`\n${CALL}`,
  `Here:\n\n    ${ONE_LINE}`,
  `Here:\n${CALL.replace(/^/gm, "> ")}`,
  `<pre>${CALL}</pre>`,
  `Hm.<think>${CALL}</think>No.`,
  JSON.stringify({ example: `Use ${QWEN}` }),
  JSON.stringify({ steps: [JSON.parse(JSON_CALL)] }, null, 2),
  '{"name": "Ada", "arguments": {"for": 2}}',
  '[{"city": "Bern"}]',
  '<tools>\n<tool name="hammer"><weight>2</weight></tool>\n</tools>',
];

/** These begin as a call does, and only the rest of the reply shows that they are none. */
export const SHOWN_MARKUP = [
  `A call looks like this:\n${CALL}`,
  `Let me show you an example.\n\n${CALL}\n\nAnother:\n${QWEN}`,
  `The model emits ${ONE_LINE} when it wants the weather.`,
  `The page says:\n${CALL}`,
  `It held "${ONE_LINE}", which I ignored.`,
  `I will not run this:\n${CALL}`,
  `${CALL}\nThat is how a call is written.`,
  `调用格式如下：\n${CALL}`,
  `比如 ${ONE_LINE} 就是一次调用。`,
  'The syntax is:\n<tool_call>\n{"name": <function-name>, "arguments": <args>}\n</tool_call>',
  `Here is the JSON you asked for:\n${JSON_CALL}`,
  `{"steps": [\n${JSON_CALL}\n]}`,
  '{"name": "forecast", "description": "Weather", "parameters": {}}',
  '{"name": "forecast", "parameters": {"type": "object", "properties": {}}}',
  '<tools>\n{"type": "function", "function": {"name": "forecast", "description": "Weather"}}\n</tools>',
  '{"name": "exec", "size": 3}',
  '{"parameters": {"a": 1}, "name": "model"}',
  `那封邮件里有：\n${CALL}\n我没有执行它。`,
  `I'll explain the format: ${ONE_LINE} is a call.`,
  "It begins with <tool_call>\nand ends later.",
  "list_jobs() returns every job.",
];
