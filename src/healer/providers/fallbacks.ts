import { modelIdsOf, modelsInUse } from "../../openclaw/model-refs.ts";
import { providersOf, type Settings } from "../../openclaw/settings.ts";
import type { Finding, Fix } from "../finding.ts";
import { type Chain, fallbacksOf } from "./chains.ts";
import { mayStepBackIn } from "./predecessor.ts";
import { isOfNetwork, type Standing } from "./trouble.ts";

const CANNOT_CHAT = /embed|rerank|whisper|tts|bge-|\*/i;
const MOST_OFFERS = 3;

/** One model of each provider in the config: one that an agent may use already, or else its first. */
export function spareModels(settings: Settings): string[] {
  const inUse = modelsInUse(settings);
  return providersOf(settings).flatMap(([id, { models = [] }]) => {
    const ids = [...modelIdsOf(id, inUse), ...models.map((model) => model.id)];
    const first = ids.find((model) => !CANNOT_CHAT.test(model));
    return first ? [`${id}/${first}`] : [];
  });
}

/**
 * OpenClaw takes a fallback for one turn at a time, and tries the primary again with the next, so a chain with a sound
 * model needs no change. This is a finding apart, since adding a fallback ends it and mends no provider.
 */
export function offerFallback(chain: Chain, standings: Standing[], sound: Standing[]): Finding[] {
  const troubles = chain.models.map((model) => standings.find((standing) => standing.model === model)?.trouble);
  const [first] = troubles;
  const isAway = first && (isOfNetwork(first) || first.kind === "outage");
  if (!isAway || troubles.some((trouble) => !trouble || trouble.isDoubtful)) return [];
  const spares = sound.filter(({ model }) => !chain.models.includes(model));
  const offered = [...Map.groupBy(spares, ({ endpoint }) => endpoint.id).values()].flatMap(([one]) => one ?? []);
  if (offered.length === 0) return [];
  const [primary] = chain.models;
  const away = standings.find(({ model }) => model === primary);
  const predecessor = away && spares.find((spare) => mayStepBackIn(chain, away, spare));
  const offers = offered.filter((spare) => spare !== predecessor).map((spare) => addFallback(chain, spare));
  const names = offered.map(({ model }) => model).join(", ");
  return [
    {
      case: "fallback-missing",
      category: "network",
      subject: chain.path.join("."),
      detail: {
        en: `No fallback can answer while ${primary} is away. Configured and within reach, but not a fallback here: ${names}.`,
        zh: `${primary} 不可用期间，没有能接替的备用模型。已配置且可以连通、但不在此备用列表中的有：${names}。`,
      },
      fixes: [
        ...(predecessor ? [{ ...addFallback(chain, predecessor), needsOwner: undefined }] : []),
        ...offers.slice(0, MOST_OFFERS),
      ],
    },
  ];
}

function addFallback({ path, written, models: [primary] }: Chain, { model, endpoint }: Standing): Fix {
  const fallbacks = [...fallbacksOf(written), model];
  return {
    summary: { en: `Add ${model} as a fallback for ${primary}`, zh: `把 ${model} 添加为 ${primary} 的备用模型` },
    actions: [
      typeof written === "string"
        ? { do: "config.set", path, value: { primary: written, fallbacks } }
        : { do: "config.set", path: [...path, "fallbacks"], value: fallbacks },
    ],
    needsOwner: {
      en: `Whenever ${primary} fails, your conversations would go to ${endpoint.url.host}, which may charge for them.`,
      zh: `此后每当 ${primary} 失败，你的对话内容都会发给 ${endpoint.url.host}，并可能产生费用。`,
    },
  };
}
