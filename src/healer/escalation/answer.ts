import { z } from "zod";
import type { Words } from "../../journal/causes.ts";
import { asString, isObject, type JsonObject, parseJson } from "../../protocols/json.ts";
import { type Action, actionSchema } from "../actions/action.ts";

const MOST_ACTIONS = 20;

export const planSchema = z.strictObject({
  summary: z.string().describe("The repair, in one line"),
  explanation: z.string().describe("The cause, and the evidence for it"),
  actions: z.array(actionSchema).max(MOST_ACTIONS),
});
export type Plan = z.output<typeof planSchema>;

/** Where the agents' JSON output formats keep the model's text. */
const WRAPPERS = ["structured_output", "result", "response", "item", "message", "content", "text", "plan"];
const MASK = /\[redacted|\*\*\*/i;
/** Settings through which OpenClaw runs a program or loads code. */
const RUNS_CODE =
  /(?:command|cmd|args|(?:cli|bin|binary|executable)Path)$|^(?:\$include|load|module|NODE_OPTIONS|(?:DY)?LD_\w+)$/i;

/** The agent's whole output, as a plan or the reason why it is none. The reason may quote it. */
export function readPlan(output: string): Plan | { problem: Words } {
  const answer = plansIn(output).at(-1);
  if (!answer) return refused({ en: "it holds no plan in JSON", zh: "其中没有 JSON 格式的方案" });
  const { summary, explanation, ...rest } = answer;
  const parsed = planSchema.safeParse({ ...rest, summary: asString(summary), explanation: asString(explanation) });
  if (!parsed.success) {
    const { path = [], message } = parsed.error.issues[0] ?? {};
    const where = `${path.join(".")}: ${message}`.replace(/^: /, "");
    return refused({
      en: `a plan may hold only clawmend's own actions, and never a command (${where})`,
      zh: `方案只能使用 clawmend 自己的操作，不能包含命令（${where}）`,
    });
  }
  const { actions } = parsed.data;
  if (MASK.test(JSON.stringify(actions))) {
    return refused({ en: "it would write a mask in place of a secret", zh: "它会把打码后的占位符当作密钥写入" });
  }
  const key = actions.flatMap(keysWritten).find((name) => RUNS_CODE.test(name));
  if (!key) return parsed.data;
  return refused({
    en: `it would set "${key}", and so choose a command for OpenClaw to run`,
    zh: `它要设置“${key}”，等于指定 OpenClaw 要运行的命令`,
  });
}

function refused({ en, zh }: Words): { problem: Words } {
  return { problem: { en: `The coding agent's answer was refused: ${en}.`, zh: `编程助手的回答已被拒绝：${zh}。` } };
}

function keysWritten(action: Action): string[] {
  const keysIn = (value: unknown): string[] =>
    typeof value === "object" && value ? Object.entries(value).flatMap(([key, inner]) => [key, ...keysIn(inner)]) : [];
  if (action.do === "config.set") return [...action.path.map(String), ...keysIn(action.value)];
  return action.do === "config.move" ? action.to.map(String) : [];
}

function plansIn(value: unknown): JsonObject[] {
  if (typeof value === "string") return jsonValuesIn(value).flatMap(plansIn);
  if (Array.isArray(value)) return value.some((item) => item?.do) ? [{ actions: value }] : value.flatMap(plansIn);
  if (!isObject(value)) return [];
  return Array.isArray(value.actions) ? [value] : WRAPPERS.flatMap((key) => plansIn(value[key]));
}

/** The outermost objects and lists in prose. A string ends with its line, so a stray quote spoils no more. */
function jsonValuesIn(text: string): unknown[] {
  const whole = parseJson(text);
  if (typeof whole === "object") return [whole];
  const opened: number[] = [];
  const spans: { start: number; end: number }[] = [];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]|\\.)*"?|[{}[\]]/g)) {
    if (token === "{" || token === "[") opened.push(index);
    const start = token === "}" || token === "]" ? opened.pop() : undefined;
    if (start === undefined) continue;
    while ((spans.at(-1)?.start ?? -1) > start) spans.pop();
    spans.push({ start, end: index + 1 });
  }
  // In an answer that was cut off, the inner lists that did close are only part of a plan.
  const cutAt = opened.find((start) => /^[{[]\s*["{]/.test(text.slice(start, start + 40))) ?? Infinity;
  return spans.filter(({ start }) => start < cutAt).map(({ start, end }) => parseJson(text.slice(start, end)));
}
