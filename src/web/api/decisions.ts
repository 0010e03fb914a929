import { z } from "zod";
import { UsageError } from "../../config/usage-error.ts";
import { answer } from "../../decisions/answer.ts";
import type { Ledger } from "../../effects/ledger.ts";
import { readOperation } from "../../effects/rows.ts";
import { readOffer } from "../../healer/repairs/offers.ts";
import type { Words } from "../../journal/causes.ts";
import { BreaksContract, checkEdit } from "../../output/held/edit.ts";
import { readHeld } from "../../output/held/held.ts";
import { kindOf, type ReviewItem } from "../../review/item.ts";
import { AlreadyDecided } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import type { Choice, Outcome } from "../contract.ts";
import { problemViews } from "./candidates.ts";
import type { Api, ApiOptions } from "./context.ts";
import { bodyOf, idOf, serial } from "./input.ts";
import { detailOf } from "./item.ts";
import type { Jobs } from "./jobs/jobs.ts";
import { optionsOf } from "./options.ts";
import { Refused, reasonOf } from "./refusal.ts";
import { requireItem } from "./review.ts";
import { tooLate } from "./too-late.ts";
import { itHappened, lookAgain } from "./unknown-effect.ts";

const pick = z.int().min(1).optional();
const openedAt = z.number().optional();
const choiceSchema = z.discriminatedUnion("choice", [
  z.strictObject({
    choice: z.literal("approve"),
    pick,
    text: z.string().optional(),
    despiteProblems: z.boolean().optional(),
    openedAt,
  }),
  z.strictObject({ choice: z.literal("reject"), openedAt }),
  z.strictObject({ choice: z.literal("happened"), receipt: z.string().max(10_000).optional(), openedAt }),
  z.strictObject({ choice: z.literal("look_again"), openedAt }),
]) satisfies z.ZodType<Choice>;

const WORDS = {
  notOffered: {
    en: "This item does not offer that choice. Nothing was changed.",
    zh: "此事项没有该选项，未做任何更改。",
  },
  renumbered: {
    en: "This number is now another item's, as after `clawmend store move`. Nothing was changed.",
    zh: "该编号现已属于另一个事项（例如执行过 `clawmend store move`），未做任何更改。",
  },
  noCandidate: { en: "This item has no such candidate. Nothing was changed.", zh: "此事项没有该候选，未做任何更改。" },
  breaks: { en: "The edit breaks its contract. Nothing was changed.", zh: "修改后的内容不符合约定，未做任何更改。" },
  repairing: {
    en: "The repair is being made now, and is taken back if it does not help.",
    zh: "正在执行修复；若无效，将自动回滚。",
  },
} satisfies Record<string, Words>;

export function addDecisions(api: Api, { home, ledger: lazy, config, warn }: ApiOptions, jobs: Jobs): void {
  async function decide(ledger: Ledger, item: ReviewItem, choice: Choice, by: string): Promise<Words> {
    if (item.status !== "open") throw tooLate(item);
    const operation = kindOf(item) === "effect" ? await readOperation(ledger.store, item.subject) : undefined;
    if (!optionsOf(item, operation).some((one) => one.choice === choice.choice))
      throw new Refused(400, WORDS.notOffered);
    if (choice.choice === "happened") return itHappened(ledger, item, by, choice.receipt);
    if (choice.choice === "look_again") return lookAgain(ledger, item, config().effects);

    const { choice: word, ...rest } = choice;
    if (choice.choice === "approve" && (choice.pick ?? choice.text) !== undefined) {
      await requireCandidate(ledger.store, item, choice.pick);
    }
    const verdict = word === "approve" ? "approved" : "rejected";
    const { next } = await answer(ledger, { id: item.id, verdict, by, ...rest }, home);
    // Another host's offer is a file there, and its watchdog's to act on.
    if (kindOf(item) !== "repair" || !readOffer(home, item.subject)) return next;
    jobs.run("repair", { subject: item.subject }).catch((error) => warn(`Item ${item.id}: ${reasonOf(error)}`));
    return verdict === "approved" ? WORDS.repairing : next;
  }

  api.post("/review/:id/decision", async (c) => {
    const [id, { openedAt, ...choice }] = [idOf(c, serial), await bodyOf(c, choiceSchema)];
    const ledger = await lazy.get();
    const { store } = ledger;
    const item = await requireItem(store, id);
    if (openedAt !== undefined && openedAt !== item.openedAt) throw new Refused(409, WORDS.renumbered);
    const next = await decide(ledger, item, choice, c.get("caller").name).catch((error) => {
      throw error instanceof AlreadyDecided ? tooLate(error.item) : refusalOf(error);
    });
    return c.json({ item: await detailOf(ledger, await requireItem(store, id), home, true), next } satisfies Outcome);
  });

  api.post("/review/:id/check", async (c) => {
    const [id, edit] = [idOf(c, serial), await bodyOf(c, z.strictObject({ text: z.string(), pick }))];
    const { store } = await lazy.get();
    await requireCandidate(store, await requireItem(store, id), edit.pick);
    const problems = await checkEdit(home, store, id, edit.text, edit.pick).catch((error) => {
      throw refusalOf(error);
    });
    return c.json({ problems: problemViews(problems) });
  });
}

async function requireCandidate(store: Store, item: ReviewItem, number = 1): Promise<void> {
  const count = kindOf(item) === "output" ? (await readHeld(store, item.id)).candidates.length : 0;
  if (number > count) throw new Refused(400, WORDS.noCandidate);
}

function refusalOf(error: unknown): unknown {
  if (error instanceof BreaksContract)
    return new Refused(422, WORDS.breaks, { problems: problemViews(error.problems) });
  return error instanceof UsageError
    ? new Refused(400, { en: reasonOf(error), zh: `未做任何更改：${reasonOf(error)}` })
    : error;
}
