import { hash } from "node:crypto";
import type { Words } from "../../journal/causes.ts";
import { promptOf } from "../../output/current-turn.ts";
import { acceptedText, type HeldOutput } from "../../output/held/held.ts";
import { COPY_PREFIX } from "../../output/held/job-copy.ts";
import { advance, heldAt, jobKey, OFFERED_FOR_MS } from "../../output/held/progress.ts";
import { type ChatWhence, readWhence, replyWith } from "../../output/held/way-back.ts";
import type { Reply } from "../../protocols/reply.ts";
import { writeReply } from "../../protocols/writing.ts";
import { quoted } from "../../review/sequel.ts";
import { promptly } from "../../store/promptly.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import type { Client } from "../client.ts";
import type { Course } from "../course.ts";
import { isCompaction, untilDescribed } from "../described.ts";
import { credentialOf } from "../headers.ts";
import type { Passage } from "../try-once.ts";
import type { Turn } from "../turn.ts";
import { inspect } from "./inspect.ts";

/** A store that does not answer by then counts as having nothing. */
const LOOK_UP_MS = 1000;
/** OpenClaw begins a job's prompt with its id. */
const IN_A_COPY = `[cron:${COPY_PREFIX}`;
const IN_A_CHAT = "clawmend #";
/** A whole line, but for the time, the sender or the mention that may stand before it. */
const CONTINUE = /(?:^|[\]:] |@\S{1,64} )(?:continue |继续 ?)clawmend #(\d{1,9})[.。]?[ \t]*$/im;
/** The plugin marks a job's output as offered only after it has started the copy. */
const UNSAID = ["due", "offered"] as const;

/** As what a request may be waited for. Only the store can tell whether it is. */
export type Awaited = { as: "repeat" | "copy" } | { as: "chat"; item: number };

/** The same request, streamed or not, with the same credential and for the same upstream. */
export function requestKey({ errand: { outgoing, request } }: Turn): string {
  const { stream: _, stream_options: __, ...body } = request.body;
  return hash("sha256", JSON.stringify([outgoing.origin, outgoing.path, credentialOf(outgoing.headers), body]));
}

export function chatKey({ stateDir, sessionKey }: ChatWhence): string {
  return `chat:${hash("sha256", JSON.stringify([stateDir, sessionKey]))}`;
}

/** Costs an ordinary request no hash and no query. OpenClaw never sends the same request twice, so it gives signs. */
export function awaitedAs(turn: Turn, course: Course): Awaited | undefined {
  if (!turn.fromOpenClaw) return course.contracts.length > 0 ? { as: "repeat" } : undefined;
  const { body } = turn.errand.outgoing;
  if (turn.relay.contracts().length === 0 || !Buffer.isBuffer(body)) return undefined;
  if (!(body.includes(IN_A_COPY) || body.includes(IN_A_CHAT)) || isCompaction(turn)) return undefined;
  const prompt = promptOf(turn.request.recentHistory());
  if (prompt.includes(IN_A_COPY)) return { as: "copy" };
  const [, item] = CONTINUE.exec(prompt) ?? [];
  return item && turn.request.toolNames.length > 0 ? { as: "chat", item: Number(item) } : undefined;
}

/** Answers with the output that the owner accepted for this request, if there is one. Never twice, and never throws. */
export async function sayAccepted(client: Client, turn: Turn, passage: Passage, awaited: Awaited): Promise<boolean> {
  try {
    await untilDescribed(turn);
    const found = turn.relay.store.get().then(async (store) => ({ store, held: await find(store, turn, awaited) }));
    const { store, held } = (await promptly(found, LOOK_UP_MS)) ?? {};
    if (!store || !held) return false;

    const { item, contract, wayBack, picked = 0 } = held;
    const text = acceptedText(held) as string;
    const reply = replyWith(wayBack, picked, text) as Reply;
    const failure = await objectionTo(turn, passage, reply, { contract, text });
    const written = writeReply(turn.request.protocol, reply, turn.request);
    const step = failure ? "failed" : awaited.as === "copy" ? "begun" : "done";
    if (client.gone || !(await advance(store, item, UNSAID, step, { failure })) || failure) return false;
    client.sendOwn(written);
    turn.record("answer", 0, undefined, { contract, item });
    return true;
  } catch {
    return false;
  }
}

async function find(store: Store, turn: Turn, awaited: Awaited): Promise<HeldOutput | undefined> {
  const { facts } = turn;
  const isFresh = ({ progress }: HeldOutput): boolean => nowOf(store) < (progress?.at ?? 0) + OFFERED_FOR_MS;
  if (awaited.as === "chat") {
    const from = facts && (await readWhence(store, facts.runId));
    const offered = from?.is === "chat" ? await heldAt(store, ["offered"], chatKey(from)) : [];
    return offered.find((held) => held.item === awaited.item && isFresh(held));
  }
  if (awaited.as === "repeat") return (await heldAt(store, ["offered"], requestKey(turn))).find(isFresh);
  return facts?.job && (await heldAt(store, UNSAID, jobKey(facts.job.id)))[0];
}

/** The owner has read a whole answer, but of a call only the part that one contract is about. */
async function objectionTo(
  turn: Turn,
  { course, untilBound }: Passage,
  reply: Reply,
  accepted: { contract: string; text: string },
): Promise<Words | undefined> {
  const [call] = reply.calls;
  if (!call) return undefined;
  if (!turn.request.toolNames.includes(call.name)) {
    const tool = quoted(call.name);
    return { en: `The new run does not have the tool ${tool}.`, zh: `新一次运行没有工具 ${tool}。` };
  }
  await untilBound();
  const { rejection } = await inspect(turn, { contracts: course.contracts, open: undefined }, reply, accepted);
  if (!rejection) return undefined;
  const name = quoted(rejection.contract.name);
  return {
    en: `The rest of the call does not meet the contract ${name}, so it was not made.`,
    zh: `该调用的其余部分不符合约定 ${name}，因此没有执行。`,
  };
}
