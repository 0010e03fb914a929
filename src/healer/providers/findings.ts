import { type Finding, nameOf } from "../finding.ts";
import { joinWords } from "../words.ts";
import type { Chain } from "./chains.ts";
import { factsOf, timeOf } from "./facts.ts";
import { CASES, caseOf, isLasting, type Standing, type Trouble, WORDS } from "./trouble.ts";

/** One finding for each fault, however many models share it. None has a fix. */
export function findingsOf(standings: Standing[], chains: Chain[], sound: string[]): Finding[] {
  const findings = standings.flatMap((standing) =>
    standing.trouble ? [findingOf(standing, standing.trouble, chains, sound)] : [],
  );
  const alike = Map.groupBy(findings, nameOf);
  return [...alike.values()].flatMap((group) => group.find(({ isWarning }) => !isWarning) ?? group[0] ?? []);
}

function findingOf(standing: Standing, trouble: Trouble, chains: Chain[], sound: string[]): Finding {
  const { model, endpoint } = standing;
  const facts = factsOf(standing, trouble);
  const { case: id, detail, advice } = WORDS[trouble.kind];
  const led = chains.filter(({ models }) => models[0] === model);
  const stepsIn = led.map(({ models }) => models.slice(1).find((fallback) => sound.includes(fallback)));
  const isCovered = !stepsIn.includes(undefined);
  const { at, lockedUntil, isDoubtful } = trouble;
  const isOfModel = at !== undefined || id === "model-unavailable";
  return {
    case: id,
    category: CASES[caseOf(trouble)],
    subject: id === "proxy-failed" ? facts.proxySetting : isOfModel ? model : endpoint.id,
    detail: joinWords(
      detail(facts),
      at !== undefined && {
        en: `${model} last failed so at ${timeOf(at)}, and has not answered since.`,
        zh: `${model} 最近一次因此失败是在 ${timeOf(at)}，此后没有成功过。`,
      },
      led.length === 0 && { en: `${model} is only a fallback.`, zh: `${model} 只是备用模型。` },
      led.length > 0 &&
        isCovered &&
        !isDoubtful && {
          en: `The fallback ${stepsIn[0]} answers meanwhile, and turns go back to ${model} by themselves once it works.`,
          zh: `目前由备用模型 ${stepsIn[0]} 回答；${model} 恢复后会自动切回。`,
        },
    ),
    advice: joinWords(
      advice(facts),
      at !== undefined && { en: "This clears with its next answer.", zh: "该模型下一次成功回答后，此项会自动消失。" },
      lockedUntil !== undefined && {
        en: `OpenClaw has set the key aside until ${timeOf(lockedUntil)}.`,
        zh: `OpenClaw 已暂停使用该密钥，直到 ${timeOf(lockedUntil)}。`,
      },
    ),
    // A primary that waits for its owner stays a fault, whoever answers for it.
    isWarning: isDoubtful || led.length === 0 || (isCovered && !isLasting(trouble)),
    fixes: [],
  };
}
