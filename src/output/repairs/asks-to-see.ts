import { words } from "./surrounding-prose.ts";

/** A request stands at the start or the end of a long message. */
const READ_CHARS = 1000;
const EXAMPLE = words("(?<!for )examples?|what .{0,60} looks? like", "示例|例子|举个?例|长什么样");
const FORM = words("(?<![./-])JSON|format|syntax|sample|payload|template", "格式|语法|写法|模板");
const SHOW = words(
  "show|print|display|give|repeat|echo|write (?:out|down|the|a)|how (?:to|do|would)|(?:do not|don['’]t|without) (?:run|call|execut)\\w*",
  "展示|显示|给我看|给出|写出|输出|怎么|如何|不要(?:执行|运行|调用)",
);
const CALL = words("tools?|function|calls?", "工具|函数|调用");
/** "Use the read tool" asks for a call, not to see one. */
const ORDER =
  /(?<!\b(?:to|would|I|not|don['’]t|tool|function|a|the) )\b(?:use|using|call|run|invoke) (?:the |your |a )?[\w.`-]{1,64}(?: tool| function)?|(?<!怎么|如何|不要|工具)(?:使用|调用) ?[\w.`-]{0,64} ?(?:工具|函数)?/gi;

/** Whether the user asks to be shown a call. One cue is too little: people also want their weather in JSON. */
export function asksToSeeCall(prompt: string, toolNames: readonly string[]): boolean {
  const ends = prompt.length > 2 * READ_CHARS ? `${prompt.slice(0, READ_CHARS)}\n${prompt.slice(-READ_CHARS)}` : prompt;
  const text = ends.replace(ORDER, " ");
  // `read` and `write` are words too.
  const namesTool = toolNames.some((name) => text.includes(/^[a-z]+$/i.test(name) ? `\`${name}\`` : name));
  const cues = [FORM.test(text), SHOW.test(text), namesTool || CALL.test(text)];
  return EXAMPLE.test(text) || cues.filter(Boolean).length > 1;
}
