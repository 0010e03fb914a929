import type { Words } from "../../journal/causes.ts";
import type { Facts, Wording } from "./facts.ts";

/** A place is a config key, a variable or a login's id. */
function putKey(f: Facts): Words {
  if (f.place.startsWith("models.providers.")) {
    return { en: `Put it in ${f.place} of openclaw.json.`, zh: `请把它填入 openclaw.json 的 ${f.place}。` };
  }
  if (/^[A-Z0-9_]+$/.test(f.place)) {
    return {
      en: `Set ${f.place} to it in ${f.envFile}, remove any other value from the gateway's service or shell, and run ${f.restart}.`,
      zh: `请在 ${f.envFile} 中把 ${f.place} 设为该密钥，删除网关的系统服务或终端里的旧值，然后运行 ${f.restart}。`,
    };
  }
  const command = `\`${f.openclaw} models auth paste-api-key --provider ${f.providerArgument}\``;
  return { en: `Store it with ${command}.`, zh: `请用 ${command} 保存它。` };
}

export const KEY_WORDS = {
  key_missing: {
    case: "key-missing",
    detail: (f) => ({
      en: `${f.provider} needs a key, and ${f.place} is not set for the gateway.`,
      zh: `${f.provider} 需要密钥，但网关没有得到 ${f.place}。`,
    }),
    advice: (f) =>
      f.mistyped() ?? {
        en: `Get a key for ${f.host}. ${putKey(f).en}`,
        zh: `请先获取 ${f.host} 的密钥。${putKey(f).zh}`,
      },
  },
  key_rejected: {
    case: "key-rejected",
    detail: (f) => ({
      en: `${f.host} rejects the key in ${f.place} (${f.seen}).`,
      zh: `${f.host} 拒绝了 ${f.place} 中的密钥（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Make a new key in the provider's console, or sign in again if you use a login. It must be for ${f.host}: a vendor's Chinese and international sites, and its coding plans, often have separate keys. ${putKey(f).en}`,
      zh: `请到服务商控制台重新生成密钥；使用账号登录的请重新登录。密钥必须对应 ${f.host}：同一厂商的国内站、国际站和编程套餐，密钥往往不通用。${putKey(f).zh}`,
    }),
  },
  account_barred: {
    case: "key-rejected",
    detail: (f) => ({
      en: `${f.host} has locked the key's account, or wants it verified (${f.seen}).`,
      zh: `${f.host} 已锁定该密钥所属的账户，或要求先完成认证（${f.seen}）。`,
    }),
    advice: () => ({
      en: "A new key will not help. See what the provider's console asks for, or write to its support.",
      zh: "更换密钥无济于事。请登录服务商控制台按提示处理（如实名认证），或联系其客服。",
    }),
  },
  no_credit: {
    case: "quota-exhausted",
    detail: (f) => ({
      en: `The account or key at ${f.host} has no credit left (${f.seen}).`,
      zh: `${f.host} 的账户或密钥余额不足（${f.seen}）。`,
    }),
    advice: () => ({
      en: "Top up, renew the plan or raise the key's spending limit in the provider's console. A restart will not help.",
      zh: "请到服务商控制台充值、续订套餐，或调高该密钥的消费上限。重启无法解决。",
    }),
  },
  quota_spent: {
    case: "quota-exhausted",
    detail: (f) => ({
      en: `The quota at ${f.host} is used up (${f.seen}).`,
      zh: `${f.host} 的配额已用完（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Wait until it resets, raise the plan, or change model with \`${f.openclaw} models set PROVIDER/MODEL\`. A restart will not help.`,
      zh: `请等待配额重置、升级套餐，或用 \`${f.openclaw} models set 服务商/模型\` 更换模型。重启无法解决。`,
    }),
  },
  rate_limited: {
    case: "rate-limited",
    detail: (f) => ({
      en: `${f.host} is limiting the rate of requests (${f.seen})${f.waitSeconds ? `, and asks for a wait of ${f.waitSeconds} s` : ""}.`,
      zh: `${f.host} 正在限流（${f.seen}）${f.waitSeconds ? `，要求等待 ${f.waitSeconds} 秒` : ""}。`,
    }),
    advice: () => ({
      en: "It passes by itself. If it keeps coming back, lower agents.defaults.maxConcurrent, spread the cron jobs out, or raise the account's tier.",
      zh: "限流会自行解除。如果反复出现，请调低 agents.defaults.maxConcurrent、错开定时任务，或提升账户等级。",
    }),
  },
  outage: {
    case: "provider-outage",
    detail: (f) => ({
      en: `${f.host} is down or overloaded (${f.seen}).`,
      zh: `${f.host} 发生故障或过载（${f.seen}）。`,
    }),
    advice: () => ({
      en: "Wait, and see the provider's status page; if the server is your own, read its log. The key and the config need no change.",
      zh: "请稍候，并查看服务商的状态页；自建服务请查看其日志。密钥和配置无需修改。",
    }),
  },
  replies_unusable: {
    case: "provider-outage",
    detail: (f) => ({
      en: `The replies of ${f.model} are empty, cut off or unreadable (${f.seen}).`,
      zh: `${f.model} 的回复为空、被截断或无法解析（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Check that models.providers.${f.provider}.api is the API that ${f.host} speaks, or try another model. \`clawmend log\` shows each attempt.`,
      zh: `请确认 models.providers.${f.provider}.api 与 ${f.host} 的接口类型一致，或换一个模型。\`clawmend log\` 可查看每次尝试。`,
    }),
  },
  model_refused: {
    case: "model-unavailable",
    detail: (f) => ({
      en: `${f.host} does not know ${f.model}, or does not offer it to this key (${f.seen}).`,
      zh: `${f.host} 没有 ${f.model}，或未向此密钥开放（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Compare the model's id, and the path in ${f.baseUrl.en}, with the provider's manual. Enable the model in its console, or choose another with \`${f.openclaw} models set PROVIDER/MODEL\`.`,
      zh: `请对照服务商文档核对模型 id 和 ${f.baseUrl.zh} 的路径；在控制台开通该模型，或用 \`${f.openclaw} models set 服务商/模型\` 更换模型。`,
    }),
  },
  requests_rejected: {
    case: "model-unavailable",
    detail: (f) => ({
      en: `${f.host} rejects each request for ${f.model} as invalid (${f.seen}).`,
      zh: `${f.host} 把发给 ${f.model} 的每个请求都判为无效（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `\`${f.openclaw} logs\` has its reason. Send /new in the chat; if that does not help, check api, maxTokens and compat under models.providers.${f.provider}.`,
      zh: `可用 \`${f.openclaw} logs\` 查看原因。先在对话中发送 /new；若无效，请检查 models.providers.${f.provider} 下的 api、maxTokens 和 compat。`,
    }),
  },
  not_pulled: {
    case: "model-unavailable",
    detail: (f) => ({
      en: `Ollama at ${f.host} does not have ${f.model}.`,
      zh: `${f.host} 上的 Ollama 还没有 ${f.model}。`,
    }),
    advice: (f) => ({
      en: `Run \`ollama pull ${f.modelArgument}\` there, or use a name that \`ollama list\` shows.`,
      zh: `请在那台机器上运行 \`ollama pull ${f.modelArgument}\`，或改用 \`ollama list\` 列出的名称。`,
    }),
  },
  not_listed: {
    case: "model-unavailable",
    detail: (f) => ({
      en: `${f.model} is not in the list of models at ${f.host}.`,
      zh: `${f.host} 的模型列表中没有 ${f.model}。`,
    }),
    advice: () => ({
      en: "Some providers serve models that they do not list. If its turns fail, compare its id with the provider's manual.",
      zh: "有些服务商也提供未列出的模型。如果对话失败，请对照服务商文档核对模型 id。",
    }),
  },
} satisfies Record<string, Wording>;
