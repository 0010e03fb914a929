import type { Words } from "../../journal/causes.ts";
import type { Confidence, Judgement, TrackRecord } from "../judgement.ts";
import { causeOf } from "../rules/models/ask.ts";
import type { Models } from "../rules/rule.ts";
import { joinedClauses } from "../values/wording.ts";
import { consistencyOf } from "./consistency/consistency.ts";
import { scoreOf } from "./score.ts";
import { type FirstAnswer, secondOpinion } from "./second-opinion.ts";
import type { ConfidenceSettings } from "./settings.ts";
import { similarityOf } from "./similarity.ts";

const RULE = "confidence";
const MOST_NAMED = 5;
const NO_EMBEDDINGS: Words = { en: "no embedding model is configured", zh: "未配置嵌入模型" };
const NO_PROMPT: Words = { en: "there is no prompt to compare", zh: "没有可供比较的提示词" };
const NO_TASK: Words = {
  en: "the score calls for a cross-check, and only the relay can set the task again",
  zh: "该分数需要复核，但只有中继才能重新发起任务",
};
const DISAGREES: Words = { en: "a second answer disagrees", zh: "第二份回答与之不一致" };

export interface Circumstances {
  prompt?: string;
  now: number;
  models?: Models;
  record?: TrackRecord;
}

type Weighed = Omit<Judgement, "status" | "problems">;

/** Scores an output that breaks no rule, and does what the score calls for. */
export async function weigh(settings: ConfidenceSettings, first: FirstAnswer, around: Circumstances): Promise<Weighed> {
  const confidence = await confidenceOf(settings, first, around);
  const { score, note } = confidence;
  const { cross_check, review } = settings.thresholds;
  const { models } = around;
  const weighed: Weighed = { confidence, unchecked: [], crossChecks: [] };
  const doubts: Words[] = [];
  if (score < cross_check && !models?.again) weighed.unchecked.push({ rule: RULE, reason: NO_TASK });
  else if (score < cross_check && models?.again) {
    try {
      const rival = await secondOpinion(first, models, models.again.bind(models), settings.model);
      const agrees = rival.problems.length === 0;
      weighed.crossChecks.push({ rule: RULE, agrees });
      if (!agrees) doubts.push(DISAGREES);
      if ((!agrees || score < review) && rival.text !== first.text) weighed.rival = rival;
    } catch (error) {
      const { en, zh } = causeOf(error);
      doubts.push({ en: `the cross-check failed: ${en}`, zh: `复核失败：${zh}` });
    }
  }
  if (score >= review && doubts.length === 0) return weighed;
  const threshold = score < review ? review : cross_check;
  const low = { en: `its confidence is ${score}, under ${threshold}`, zh: `置信度为 ${score}，低于 ${threshold}` };
  return { ...weighed, doubt: joinedClauses([low, ...doubts, ...(note ? [note] : [])]) };
}

async function confidenceOf(
  settings: ConfidenceSettings,
  first: FirstAnswer,
  around: Circumstances,
): Promise<Confidence> {
  const { text, checked, notation } = first;
  const { consistency, contradictions } = consistencyOf({ text, fields: checked.fields, notation, now: around.now });
  const { similarity, lack } = settings.weights.similarity > 0 ? await measure(text, around) : {};
  const notes = contradictions.slice(0, MOST_NAMED);
  if (lack) notes.push({ en: `similarity is left out, since ${lack.en}`, zh: `未计入语义相似度：${lack.zh}` });
  const confidence = scoreOf(settings, similarity, consistency, around.record);
  return notes.length > 0 ? { ...confidence, note: joinedClauses(notes) } : confidence;
}

async function measure(
  text: string,
  { prompt, models }: Circumstances,
): Promise<{ similarity?: number; lack?: Words }> {
  if (!models?.embed) return { lack: NO_EMBEDDINGS };
  if (!prompt?.trim()) return { lack: NO_PROMPT };
  if (!text.trim()) return { similarity: 0 };
  try {
    return { similarity: await similarityOf(models.embed.bind(models), prompt, text) };
  } catch (error) {
    const { en, zh } = causeOf(error);
    return { lack: { en: `the embeddings failed: ${en}`, zh: `嵌入请求失败，${zh}` } };
  }
}
