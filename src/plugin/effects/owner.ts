import { answerItem } from "../../effects/answer.ts";
import type { LazyLedger, Ledger } from "../../effects/ledger.ts";
import { sweepWithoutLooking } from "../../effects/upkeep.ts";
import { oneLine } from "../../journal/one-line.ts";
import { ownerChats } from "../../openclaw/owner-chats.ts";
import { chatText, digestOf } from "../../review/digest.ts";
import { isAboutRepair } from "../../review/item.ts";
import { decideItem, findItem, itemsToTell, listItems, markTold } from "../../review/queue.ts";
import { REPAIR_NEXT } from "../../review/words.ts";
import type { CommandContext, HostConfig, PluginApi } from "../host.ts";

const COMMAND = "/clawmend";
const MOST_LISTED = 1000;
const LONGEST_EVIDENCE = 600;
const USAGE = `${COMMAND} list | show N | approve N | reject N`;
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

export function registerReviewCommand(api: PluginApi, ledger: LazyLedger): void {
  api.registerCommand({
    name: "clawmend",
    description: "List and decide what clawmend holds for review",
    acceptsArgs: true,
    // `requireAuth` would admit everyone who may talk to the agent.
    requiredScopes: ["operator.admin"],
    handler: async (context) => ({
      text: await reply(ledger, context).catch((error: Error) => oneLine(error.message)),
    }),
  });
}

async function reply(lazy: LazyLedger, { args = "", channel, senderId }: CommandContext): Promise<string> {
  // A channel may join a quick second message to the command.
  const [typed = ""] = args.normalize("NFKC").trim().toLowerCase().split("\n");
  const [, action = "", number] = /^(\p{L}*)\s*(?:#?(\d{1,15}))?\s*$/u.exec(typed) ?? [undefined, "?"];
  const ledger = await lazy.get();
  await sweepWithoutLooking(ledger);
  if (number === undefined) {
    if (action !== "" && action !== "list") return USAGE;
    const items = await listItems(ledger.store, "open", MOST_LISTED);
    return items.length > 0 ? digestOf(items, COMMAND) : "Nothing waits for review.";
  }
  if (action === "show") {
    return chatText(await findItem(ledger.store, Number(number)), COMMAND, LONGEST_EVIDENCE);
  }
  if (!Object.hasOwn(VERDICTS, action)) return USAGE;
  const verdict = VERDICTS[action as keyof typeof VERDICTS];
  const [item, by] = [await findItem(ledger.store, Number(number)), oneLine(`${channel}:${senderId}`)];
  const next = isAboutRepair(item)
    ? await decideItem(ledger.store, item.id, verdict, by).then(() => REPAIR_NEXT[verdict])
    : (await answerItem(ledger, item.id, verdict, by)).next;
  return `#${item.id} ✓ ${next[item.language]}`;
}
