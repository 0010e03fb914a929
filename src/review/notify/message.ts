import { hostname } from "node:os";
import { isLoopback } from "../../config/addresses.ts";
import { itemUrl, pageUrl } from "../../config/page-url.ts";
import type { Config } from "../../config/schema.ts";
import type { Language } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import { asCode, type Detail, digestOf } from "../digest.ts";
import type { ReviewItem } from "../item.ts";
import { QUESTIONS } from "../words.ts";
import type { Alert } from "./alerts.ts";
import { ALERTS, earlierAlerts, fromHost, LOCAL_LINK, REPORT, TEST } from "./words.ts";

/** None of these channels takes an answer. */
const COMMAND = "clawmend review";
const MOST_IDS = 1000;
const MOST_DETAILS = 5;

/** `id` is the same at every try. */
export type News = { id: string } & (
  | { type: "review.due"; ids: number[]; newest: ReviewItem[] }
  | { type: "alert.raised"; alerts: Alert[] }
  | { type: "test"; language: Language }
);

export interface Message {
  id: string;
  type: News["type"];
  at: number;
  /** A heading, then lines. All that is not in our own words is between backticks, and a link of ours is a whole line. */
  text: string;
  /** The same for a program. */
  data: Record<string, unknown>;
}

export interface Reader {
  config: Pick<Config, "web" | "relay">;
  /** In place of the news's own. */
  language?: Language;
  hide(text: string): string;
}

type Content = Pick<Message, "at" | "text" | "data">;

export function compose(news: News, reader: Reader, detail: Detail): Message {
  const content =
    news.type === "review.due"
      ? ofItems(news.ids, news.newest, reader, detail)
      : news.type === "alert.raised"
        ? ofAlerts(news.alerts, reader, detail)
        : ofTest(reader.language ?? news.language, reader);
  return { id: news.id, type: news.type, ...content };
}

/** For a service that takes plain text and links in separate blocks. */
export function blocksOf({ text }: Message): { heading: string; blocks: { text: string; isLink: boolean }[] } {
  const [heading = "", ...lines] = text.split("\n");
  const parts = lines.join("\n").split(/^(https?:\/\/.*)$/im);
  const blocks = parts.map((part, index) => ({ text: part.trim(), isLink: index % 2 === 1 }));
  return { heading, blocks: blocks.filter((block) => block.text !== "") };
}

/** Services are told to take it as plain text. This covers a client that finds links anyway, and a text that is passed on. */
function quote(line: string): string {
  return asCode(
    line
      .replace(/<(?=\S)/g, "‹")
      .replace(/(?<![A-Za-z\d])@/g, "＠")
      .replaceAll("://", "[:]//")
      .replace(/\b(www)\./gi, "$1[.]"),
  );
}

function ofItems(ids: number[], newest: ReviewItem[], { config, language, hide }: Reader, detail: Detail): Content {
  const mapEvidence = ({ evidence }: ReviewItem, change: (text: string) => string): ReviewItem["evidence"] =>
    Object.fromEntries(Object.entries(evidence).map(([name, text]) => [name, change(text)]));
  const items = newest.slice(-detail.mostByTitle).map((item) => ({ ...item, evidence: mapEvidence(item, hide) }));
  const linkOf = ({ id }: ReviewItem): string => itemUrl(config, id);
  const digest = digestOf(items, COMMAND, { count: ids.length, language, detail, quote, linkOf });
  const isLocal = isLoopback(new URL(pageUrl(config)).hostname);
  const described = items.map((item) => ({
    id: item.id,
    question: item.question,
    title: QUESTIONS[item.question].title[language ?? item.language],
    url: linkOf(item),
    evidence: mapEvidence(item, (text) => oneLine(text, detail.longest)),
  }));
  return {
    at: Math.max(...items.map(({ openedAt }) => openedAt)),
    text: isLocal ? `${digest}\n\n${LOCAL_LINK[language ?? items.at(-1)?.language ?? "en"]}` : digest,
    data: { count: ids.length, ids: ids.slice(-MOST_IDS), items: described },
  };
}

function ofAlerts(alerts: Alert[], reader: Reader, { mostByTitle, longest }: Detail): Content {
  const language = reader.language ?? alerts.at(-1)?.language ?? "en";
  const short = (text: string): string => oneLine(reader.hide(text), 2 * longest);
  const described = alerts.slice(-mostByTitle).map(({ kind, at, details = [], report }) => ({
    kind,
    at: new Date(at).toISOString(),
    title: ALERTS[kind].title[language],
    details: details.slice(0, MOST_DETAILS).map((words) => short(words[language])),
    report: report && short(report),
  }));
  const paragraphs = described.map(({ kind, at, title, details, report }) => {
    const lines = [`${title} (${localTime(at)})`, ...details.map((line) => `  ${quote(line)}`)];
    return [...lines, report && `${REPORT[language]}: ${quote(report)}`, ALERTS[kind].next?.[language]]
      .filter(Boolean)
      .join("\n");
  });
  const earlier = alerts.length > described.length ? [earlierAlerts(alerts.length - described.length)[language]] : [];
  return {
    at: Math.max(...alerts.map(({ at }) => at)),
    text: [headingOf(language), ...earlier, ...paragraphs, pageUrl(reader.config)].join("\n\n"),
    data: { count: alerts.length, alerts: described },
  };
}

function ofTest(language: Language, { config }: Reader): Content {
  return { at: Date.now(), text: [headingOf(language), TEST[language], pageUrl(config)].join("\n"), data: {} };
}

function headingOf(language: Language): string {
  return fromHost(quote(oneLine(hostname(), 64)))[language];
}

/** A message may come hours late. Swedish writes dates as ISO does. */
export function localTime(at: string | number): string {
  return new Date(at).toLocaleString("sv", { timeZoneName: "short" });
}
