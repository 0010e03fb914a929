import { sequelOf } from "../../decisions/sequel.ts";
import { giveVerdict } from "../../decisions/verdicts.ts";
import type { LazyLedger, Ledger } from "../../effects/ledger.ts";
import { sweepWithoutLooking } from "../../effects/upkeep.ts";
import { oneLine } from "../../journal/one-line.ts";
import { ownerChats } from "../../openclaw/owner-chats.ts";
import { candidatesInChat, textInChat } from "../../output/held/chat.ts";
import { readHeld } from "../../output/held/held.ts";
import { chatText, digestOf, FULL_DETAIL } from "../../review/digest.ts";
import { kindOf } from "../../review/item.ts";
import { findItem, itemsToTell, markTold, newestOpenItems } from "../../review/queue.ts";
import type { CommandContext, HostConfig, PluginApi } from "../host.ts";

const COMMAND = "/clawmend";
const MOST_COUNTED = 1000;
const UNCOUNTED = {
  en: `Only the newest ${MOST_COUNTED} were counted, so there may be more.`,
  zh: `只统计了最新的 ${MOST_COUNTED} 项，实际可能更多。`,
};
const LONGEST_EVIDENCE = 600;
const USAGE = `${COMMAND} list | show N | approve N [K] | reject N`;
/** A phone turns `--` into a dash. */
const TYPED = /^(\p{L}*)\s*(?:#?(\d{1,15})(?:\s+(?:(?:--|[–—])?pick[\s=]+)?(\d{1,6}))?)?\s*$/u;
const VERDICTS = { approve: "approved", reject: "rejected", 批准: "approved", 拒绝: "rejected" } as const;

/** One message for all that has come up, if anything has. Until an owner has got it, the items stay due. */
export async function tellOwner({ store, now }: Ledger, cfg: HostConfig): Promise<boolean> {
  const chats = ownerChats(cfg);
  const at = now();
  const items = chats.length > 0 ? await itemsToTell(store, at) : [];
  const last = items.at(-1);
  if (!last) return false;
  const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
  const payloads = [{ text: digestOf(items, COMMAND) }];
  const sent = await Promise.allSettled(chats.map((chat) => sendDurableMessageBatch({ ...chat, cfg, payloads })));
  if (!sent.some((one) => one.status === "fulfilled" && one.value.status !== "failed")) {
    throw new Error(`no owner's chat took the message (${chats.map(({ channel }) => channel).join(", ")})`);
  }
  await markTold(store, last, at);
  return true;
}

export function registerReviewCommand(api: PluginApi, ledger: LazyLedger, home: string): void {
  api.registerCommand({
    name: "clawmend",
    description: "List and decide what clawmend holds for review",
    acceptsArgs: true,
    // `requireAuth` would admit everyone who may talk to the agent.
    requiredScopes: ["operator.admin"],
    handler: async (context) => ({
      text: await reply(ledger, home, context).catch((error: Error) => oneLine(error.message)),
    }),
  });
}

async function reply(
  lazy: LazyLedger,
  home: string,
  { args = "", channel, senderId }: CommandContext,
): Promise<string> {
  // A channel may join a quick second message to the command.
  const [typed = ""] = args.normalize("NFKC").trim().toLowerCase().split("\n");
  const [, action = "", number, pick] = TYPED.exec(typed) ?? [undefined, "?"];
  const ledger = await lazy.get();
  await sweepWithoutLooking(ledger);
  if (number === undefined) return action === "" || action === "list" ? list(ledger) : USAGE;
  const id = Number(number);
  const verdict = Object.hasOwn(VERDICTS, action) ? VERDICTS[action as keyof typeof VERDICTS] : undefined;
  if (pick !== undefined && verdict !== "approved") return USAGE;
  if (action === "show") return show(ledger, home, id);
  if (!verdict) return USAGE;
  const decision = { id, verdict, by: oneLine(`${channel}:${senderId}`), pick: pick ? Number(pick) : undefined };
  const { item, next, accepted } = await giveVerdict(ledger, decision, home);
  const done = `#${id} ✓ ${next[item.language]}`;
  return accepted ? `${done}\n${textInChat(accepted.text, id, item.language)}` : done;
}

async function list({ store }: Ledger): Promise<string> {
  const { items, count } = await newestOpenItems(store, FULL_DETAIL.mostByTitle, MOST_COUNTED);
  const newest = items.at(-1);
  if (!newest) return "Nothing waits for review.";
  const digest = digestOf(items, COMMAND, { count });
  return count < MOST_COUNTED ? digest : `${digest}\n${UNCOUNTED[newest.language]}`;
}

async function show(ledger: Ledger, home: string, id: number): Promise<string> {
  const item = await findItem(ledger.store, id);
  const sequel = await sequelOf(ledger, item, home);
  const held = kindOf(item) === "output" ? await readHeld(ledger.store, id) : undefined;
  return [
    chatText(item, COMMAND, LONGEST_EVIDENCE),
    sequel?.text[item.language],
    held?.edited && textInChat(held.edited, id, item.language),
    held && candidatesInChat(item, held),
  ]
    .filter(Boolean)
    .join("\n\n");
}
