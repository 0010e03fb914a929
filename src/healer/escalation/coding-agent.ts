import type { Words } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import { MINUTE_MS } from "../../system/time.ts";
import type { Fix } from "../finding.ts";
import type { Patient } from "../patient.ts";
import type { HealResult } from "../result.ts";
import { mapWords } from "../words.ts";
import { agentEnvironment } from "./agent-environment.ts";
import { type Agent, findAgent } from "./agents.ts";
import { readPlan } from "./answer.ts";
import { readAttachments } from "./attachments.ts";
import { languageFor } from "./language.ts";
import { promptFor } from "./prompt.ts";
import { runAgent } from "./run-agent.ts";
import { scrubberFor } from "./secrets.ts";

const TIME_LIMIT_MS = 5 * MINUTE_MS;
const LONGEST_SUMMARY = 200;
const LONGEST_TEXT = 2000;

export interface AskOptions {
  attachments?: string[];
  signal?: AbortSignal;
}

export type AgentAnswer = { fix: Fix; explanation: string } | { problem: Words };

/** Asks the agent that the owner chose for a plan. Every text that comes back is redacted, and is one line. */
export async function askCodingAgent(
  patient: Patient,
  result: HealResult,
  { attachments = [], signal }: AskOptions = {},
): Promise<AgentAnswer> {
  const agent = findAgent(patient);
  if (!agent?.file) return { problem: whyNoAgent(agent) };
  const { name, file } = agent;
  const scrub = scrubberFor(patient);
  const clean = (text: string, longest = LONGEST_TEXT): string => oneLine(scrub(text).trim(), longest);
  const problem = (words: Words): AgentAnswer => ({ problem: mapWords(words, clean) });
  const { images, texts, leftOut } = readAttachments(attachments, scrub);

  const limit = AbortSignal.timeout(TIME_LIMIT_MS);
  let plan: ReturnType<typeof readPlan>;
  try {
    const prompt = promptFor(patient, result, scrub, {
      language: languageFor(patient, result.trigger === "owner" ? result.symptom : undefined),
      images: Object.keys(images).map((image) => (agent.imageFlag ? image : `@${image}`)),
      texts,
    });
    const env = agentEnvironment(patient, agent);
    plan = readPlan(
      await runAgent(agent, file, { prompt, images, env, signal: AbortSignal.any([limit, signal ?? limit]) }),
    );
  } catch (error) {
    const { message } = error as Error;
    if (limit.aborted) return problem({ en: `${name} did not answer in time.`, zh: `${name} 未能按时给出回答。` });
    if (signal?.aborted)
      return problem({ en: `${name} was stopped before it answered.`, zh: `${name} 尚未回答就被中止。` });
    return problem({ en: `${name} failed (${message}).`, zh: `${name} 运行失败（${message}）。` });
  }
  if ("problem" in plan) return problem(plan.problem);

  const { summary, explanation, actions } = plan;
  const unsent = leftOut.length > 0 ? clean(leftOut.join(", ")) : undefined;
  if (actions.length === 0) {
    const said = explanation || summary;
    return problem({ en: `${name} has no repair to propose. ${said}`, zh: `${name} 没有给出修复方案。${said}` });
  }
  const said = clean(summary || explanation, LONGEST_SUMMARY);
  return {
    fix: {
      summary: { en: said || `The plan of ${name}`, zh: said || `${name} 的方案` },
      actions,
      needsOwner: {
        en: `${name} planned this, and may be wrong.${unsent ? ` It could not be sent ${unsent}.` : ""}`,
        zh: `此方案由 ${name} 生成，可能有误。${unsent ? `以下附件未能发送：${unsent}。` : ""}`,
      },
    },
    explanation: clean(explanation),
  };
}

export function whyNoAgent(agent: Agent | undefined): Words {
  if (agent) return { en: `${agent.name} is not on the PATH.`, zh: `在 PATH 中找不到 ${agent.name}。` };
  return {
    en: "No coding agent is chosen, so nothing was sent. Choose one with `clawmend config set healer.coding_agent qwen`.",
    zh: "尚未选择编程助手，因此没有发送任何内容。可用 `clawmend config set healer.coding_agent qwen` 选择。",
  };
}
