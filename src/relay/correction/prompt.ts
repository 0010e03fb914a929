import type { Language, Words } from "../../journal/causes.ts";
import { redact } from "../../journal/redact.ts";
import { secrecyOf } from "../../journal/redact-names.ts";
import type { Problem } from "../../output/judgement.ts";

const WORDS = {
  answer: {
    en: "Your answer failed an automatic check and was not delivered. What is wrong:",
    zh: "你的回答未通过自动检查，尚未发出。问题如下：",
  },
  call: {
    en: "Your tool call failed an automatic check and was not run. What is wrong:",
    zh: "你的工具调用未通过自动检查，尚未执行。问题如下：",
  },
  earlier: { en: "Earlier tries were also refused for this:", zh: "之前的尝试还因以下问题被退回：" },
  answerAgain: {
    en: "Give the whole answer again, in the same format. Correct only these points, and keep everything else exactly as it was. Do not mention this check.",
    zh: "请按相同格式重新给出完整回答。只修正上述问题，其余内容保持原样。不要提及本次检查。",
  },
  callAgain: {
    en: "Make the call again. Correct only these points, and keep everything else exactly as it was. Do not mention this check.",
    zh: "请重新发起该调用。只修正上述问题，其余内容保持原样。不要提及本次检查。",
  },
  fieldsOnly: {
    en: "Everything else will be kept. Call no tool, and reply only with a JSON object that has the corrected values under exactly these keys:",
    zh: "其余内容将保持不变。不要调用工具，只回复一个 JSON 对象，给出修正后的值，键名必须是：",
  },
} satisfies Record<string, Words>;

const MOST_EARLIER = 10;

export interface Correction {
  problems: readonly Problem[];
  /** Those of earlier outputs, so that the model does not go back to them. */
  earlier: readonly Problem[];
  isCall: boolean;
  /** Asks for these fields alone. */
  fields: readonly string[] | undefined;
  language: Language;
}

export function problemLine({ field, message }: Problem, language: Language): string {
  return field === undefined ? message[language] : `${field}: ${message[language]}`;
}

/** For what is stored. A message may quote a secret field's value in words by which `redact` would not know it. */
export function withoutSecrets(problem: Problem): Problem {
  const { field = "", message } = problem;
  const hide = (text: string): string => (field.split(/[.[\]]/).some(secrecyOf) ? "[redacted]" : redact(text));
  return { ...problem, message: { en: hide(message.en), zh: hide(message.zh) } };
}

export function correctionPrompt({ problems, earlier, isCall, fields, language }: Correction): string {
  const linesOf = (list: readonly Problem[]): string[] => [
    ...new Set(list.map((one) => `- ${problemLine(one, language)}`)),
  ];
  const present = linesOf(problems);
  const past = linesOf(earlier).filter((line) => !present.includes(line));
  return [
    WORDS[isCall ? "call" : "answer"][language],
    ...present,
    ...(past.length > 0 ? [WORDS.earlier[language], ...past.slice(-MOST_EARLIER)] : []),
    fields
      ? `${WORDS.fieldsOnly[language]} ${fields.map((field) => JSON.stringify(field)).join(", ")}`
      : WORDS[isCall ? "callAgain" : "answerAgain"][language],
  ].join("\n");
}
