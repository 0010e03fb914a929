import { html } from "hono/html";
import { describeCause, type Language, type Words } from "../../journal/causes.ts";
import { maskName } from "../../journal/mask-name.ts";
import { oneLine } from "../../journal/one-line.ts";
import type { ProviderHealth, Range } from "../../journal/statistics/figures.ts";
import { readStatistics } from "../../journal/statistics/read.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import { COMPARISONS } from "./comparisons.ts";
import { documentOf, type Markup, type Report, timeOf } from "./document.ts";

const MOST_CAUSES = 3;
/** A saved file does not catch up later, so it is worth the wait. */
const COUNTING_MS = 30_000;

const TITLES: Record<Range, Words> = {
  "24h": { en: "The last 24 hours, with clawmend and without", zh: "过去 24 小时：有无 clawmend 的对比" },
  "7d": { en: "The last 7 days, with clawmend and without", zh: "过去 7 天：有无 clawmend 的对比" },
  "30d": { en: "The last 30 days, with clawmend and without", zh: "过去 30 天：有无 clawmend 的对比" },
};

const WORDS = {
  stepped: { en: "Where it stepped in", zh: "介入的情形" },
  with: { en: "With clawmend", zh: "有 clawmend" },
  without: { en: "Without it", zh: "没有 clawmend" },
  none: { en: "None in this period.", zh: "此期间没有发生。" },
  turns: { en: "Turns, and what it cost", zh: "对话与代价" },
  answered: { en: "Turns answered", zh: "得到回答的对话" },
  givenUp: { en: "Turns given up, with no answer", zh: "最终放弃、没有回答的对话" },
  retryTokens: { en: "Tokens spent on retries and checks", zh: "重试和检查消耗的 token" },
  providers: { en: "Providers", zh: "服务商" },
  model: { en: "Model", zh: "模型" },
  faults: { en: "Failed attempts", zh: "失败的请求" },
  causes: { en: "Commonest causes", zh: "最常见的原因" },
  lagging: { en: "The latest events are not counted yet.", zh: "最新的事件尚未计入。" },
  basis: {
    en: "Every figure is a count from the journal, with drills left out. Nothing was run without clawmend: that column says what had gone wrong, or was about to happen, when it stepped in. Tokens are estimated where a provider gave no count.",
    zh: "所有数字都来自日志，不含演练。并未在没有 clawmend 的情况下实际运行：该列说明的是它介入时已经出错或即将发生的事。服务商未给出用量时，token 数为估算值。",
  },
} satisfies Record<string, Words>;

export async function periodReport(store: Store, range: Range, language: Language): Promise<Report> {
  const { totals, buckets, providers, isCounted } = await readStatistics(store, range, COUNTING_MS);
  const now = nowOf(store);
  const say = (key: keyof typeof WORDS): string => WORDS[key][language];
  const heads = (...keys: (keyof typeof WORDS)[]): Markup[] =>
    keys.map((key) => html`<th scope="col">${say(key)}</th>`);
  const figure = (count: number): Markup => html`<span class="figure">${numberOf(count)}</span>`;

  const comparisons = COMPARISONS.map(({ figure: key, name, done, without }) => {
    const cells =
      totals[key] > 0
        ? html`<td class="added">${done[language]}</td><td class="removed">${without[language]}</td>`
        : html`<td class="faint" colspan="2">${say("none")}</td>`;
    return html`<tr><th scope="row">${figure(totals[key])}${name[language]}</th>${cells}</tr>\n`;
  });
  const turns = (["answered", "givenUp", "retryTokens"] as const).map(
    (key) => html`<td>${figure(totals[key])}${say(key)}</td>`,
  );
  const health = html`<h2>${say("providers")}</h2>
<table><col style="width: 28%"><col span="2" style="width: 16%"><thead><tr>${heads("model", "answered", "faults", "causes")}</tr></thead>
<tbody>${providers.map((provider) => providerRow(provider, language))}</tbody></table>`;
  const body = html`<h2>${say("stepped")}</h2>
<table><col style="width: 24%"><thead><tr><td></td>${heads("with", "without")}</tr></thead><tbody>${comparisons}</tbody></table>
<p class="faint">${say("basis")} ${!isCounted && say("lagging")}</p>
<h2>${say("turns")}</h2><table><tr>${turns}</tr></table>
${providers.length > 0 && health}`;

  const period = `${timeOf(buckets[0]?.at ?? now)} – ${timeOf(now)}`;
  const name = `clawmend-${range}-${new Date(now).toISOString().slice(0, 10)}.html`;
  return { name, html: await documentOf(language, TITLES[range][language], period, body) };
}

function providerRow({ model, answered, faults, causes }: ProviderHealth, language: Language): Markup {
  const commonest = causes
    .slice(0, MOST_CAUSES)
    .map((cause) => html`<div>${numberOf(cause.count)} × ${describeCause(cause.class, language)}</div>`);
  return html`<tr><th scope="row">${oneLine(maskName(model))}</th><td>${numberOf(answered)}</td><td>${numberOf(faults)}</td><td>${commonest}</td></tr>\n`;
}

/** Not `toLocaleString`, whose first call loads a locale's data. */
function numberOf(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}
