import type { Language, Words } from "../../journal/causes.ts";
import { redact } from "../../journal/redact.ts";
import { isOnAnswer } from "../../output/contracts/binding.ts";
import { promptOf } from "../../output/current-turn.ts";
import { type Hold, holdOutput } from "../../output/held/hold.ts";
import { frameOf, readWhence } from "../../output/held/way-back.ts";
import { writeReply } from "../../protocols/writing.ts";
import type { Store } from "../../store/store.ts";
import type { Client } from "../client.ts";
import { type Course, keepCourse } from "../course.ts";
import { isRouted } from "../fallbacks/options.ts";
import type { Turn } from "../turn.ts";
import { languageOfTurn } from "./correct.ts";
import { givenIn, type Rejection } from "./inspect.ts";
import { problemLine, withoutSecrets } from "./prompt.ts";
import { chatKey, requestKey } from "./say-accepted.ts";

const MOST_CANDIDATES = 4;

const NOTICES = {
  en: (contract: string, item: number | undefined) =>
    `clawmend held back this output: it could not be confirmed against the contract "${contract}". ` +
    (item
      ? `It waits for review: \`clawmend review show ${item}\`.`
      : "It could not be stored for review, so ask again."),
  zh: (contract: string, item: number | undefined) =>
    `clawmend 已拦下本次输出：它未能通过约定“${contract}”的检查。` +
    (item ? `已提交审核：\`clawmend review show ${item}\`。` : "未能保存以供审核，请重新发起请求。"),
};

const REPEAT: Words = {
  en: " Once it is approved, send the same request again to get the accepted output.",
  zh: "批准后，再次发送相同的请求即可得到被采纳的输出。",
};

/** Puts the rejected outputs to the owner, and tells the client so. */
export async function holdForReview(client: Client, turn: Turn, course: Course, last: Rejection): Promise<void> {
  const item = await store(turn, course, last).catch(() => undefined);
  course.held = { item, contract: last.contract.name };
  keepCourse(turn, course);
  await tellHeld(client, turn, course.held);
}

async function store(turn: Turn, { rejections }: Course, last: Rejection): Promise<number> {
  const { contract, candidate, doubt } = last;
  const earlier = rejections.filter((one) => one.contract === contract && one.output);
  const rivals = doubt?.rival ? [{ ...last, candidate: doubt.rival }] : [];
  const candidates = (doubt ? [last, ...rivals] : earlier.slice(-MOST_CANDIDATES)).map((one) =>
    isOnAnswer(contract) ? one.candidate : { ...one.candidate, frame: frameOf(one.output) },
  );
  const problems = (of: Language): string =>
    redact(candidate.problems.map((one) => problemLine(withoutSecrets(one), of)).join("; "));
  const reason: Words = doubt?.reason ?? { en: problems("en"), zh: problems("zh") };
  const task = turn.facts?.job?.name ?? promptOf(turn.request.recentHistory());
  const hold = { contract: contract.name, run: turn.run, task, language: languageOfTurn(turn), reason, candidates };
  const needsSource = contract.validations.some(({ rules }) =>
    rules.some((rule) => rule.needsSource && "check" in rule),
  );
  const source = needsSource ? givenIn(turn).source : undefined;
  const db = await turn.relay.store.get();
  return holdOutput(db, { ...hold, source, ...(await senderOf(db, turn.first)) });
}

async function senderOf(db: Store, turn: Turn): Promise<Pick<Hold, "from" | "awaits">> {
  if (!turn.fromOpenClaw) return { from: { is: "client" }, awaits: requestKey(turn) };
  const from = turn.facts && (await readWhence(db, turn.facts.runId));
  return { from, awaits: from?.is === "chat" ? chatKey(from) : undefined };
}

/**
 * A program gets an error, and so does a job, which must not end well. OpenClaw would show a person its own words in
 * place of our error, and would go on to a fallback that we cannot check, so then the notice is the reply.
 */
export async function tellHeld(client: Client, turn: Turn, held: NonNullable<Course["held"]>): Promise<void> {
  const { fromOpenClaw, facts, request, relay } = turn;
  turn.record("review", turn.attempts, { class: "invalid_output" }, held);
  await relay.journal.flush();
  const language = languageOfTurn(turn);
  const notice = NOTICES[language](held.contract, held.item) + (held.item && !fromOpenClaw ? REPEAT[language] : "");
  const mayGoUnchecked = facts?.candidates.some((ref) => !isRouted(ref, relay.routes())) ?? true;
  const { source } = client;
  if (!fromOpenClaw || (facts?.unattended && !mayGoUnchecked)) {
    const status = fromOpenClaw ? 400 : 422;
    client.fail({ status, code: "clawmend_output_held", message: notice }, { "x-should-retry": "false" });
  } else if (source) {
    source.amend({ text: `${source.reply().text}\n\n⚠️ ${notice}`, calls: [] });
    client.deliver(source);
  } else {
    client.sendOwn(writeReply(request.protocol, { text: `⚠️ ${notice}`, calls: [] }, request));
  }
}
