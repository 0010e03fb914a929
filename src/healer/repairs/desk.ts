import type { Language } from "../../journal/causes.ts";
import { writeEvent } from "../../journal/journal.ts";
import { redact } from "../../journal/redact.ts";
import type { Evidence, ReviewItem } from "../../review/item.ts";
import { openItem, readItem, withdrawItem } from "../../review/queue.ts";
import { openStore, type Store } from "../../store/store.ts";
import { hostOf, nowOf } from "../../store/vantage.ts";
import { describeAction } from "../actions/describe.ts";
import type { Ward } from "../patient.ts";
import type { Offer, Repair } from "../result.ts";
import { offersOf, readOffer, removeOffer, type StoredOffer, saveOffer, subjectOf } from "./offers.ts";

/** The healer's dealings with the review queue and the journal. None of it may stop a repair, so nothing rejects. */
export interface Desk extends AsyncDisposable {
  /** Puts a fix to the owner, once. Returns its item, unless they have said no or the queue cannot be written. */
  ask(offer: Offer, language: Language, explanation?: string): Promise<number | undefined>;
  /** Takes in the owner's answers, and returns what is approved. */
  approved(): Promise<StoredOffer[]>;
  withdraw(offers: readonly StoredOffer[]): Promise<void>;
  journal(repairs: readonly Repair[]): Promise<void>;
}

export function openDesk(ward: Ward): Desk {
  const { home, install } = ward;
  let opening: Promise<Store> | undefined;

  /** With nothing to do, the store is neither opened nor made. */
  async function each<Item, Result>(items: readonly Item[], work: (store: Store, item: Item) => Promise<Result>) {
    const results: Result[] = [];
    for (const item of items) {
      opening ??= openStore(home);
      await opening.then(async (store) => results.push(await work(store, item))).catch(() => {});
    }
    return results;
  }

  return {
    async ask(offer, language, explanation) {
      const subject = subjectOf(install, offer);
      const known = readOffer(home, subject);
      if (known) return known.rejected ? undefined : known.item;
      const [item] = await each([offer], async (store) => {
        const question = explanation === undefined ? "repair_offered" : "repair_plan";
        const evidence = evidenceOf(offer, language, explanation);
        const id = await openItem(store, { question, subject, evidence, language, tellAt: nowOf(store) }, nowOf(store));
        saveOffer(home, { version: 1, ...offer, item: id, subject, install, explanation });
        return id;
      });
      return item;
    },
    async approved() {
      const waiting = offersOf(ward).filter(({ rejected }) => !rejected);
      const answers = await each(waiting, async (store, offer) => {
        const item = await itemOf(store, offer);
        if (!item) removeOffer(home, offer.subject);
        else if (item.status === "approved") return [offer];
        else if (item.status === "rejected") {
          saveOffer(home, { ...offer, rejected: true });
          await withdrawItem(store, item.id, nowOf(store));
        }
        return [];
      });
      return answers.flat();
    },
    async withdraw(offers) {
      // The file goes first, so that no crash can let one approval count twice.
      for (const { subject } of offers) removeOffer(home, subject);
      await each(offers, async (store, offer) => {
        const item = await itemOf(store, offer);
        if (item) await withdrawItem(store, item.id, nowOf(store));
      });
    },
    async journal(repairs) {
      await each(repairs, (store, { id, finding, state, kind, failure }) =>
        writeEvent(store, {
          at: nowOf(store),
          part: "healer",
          run: id,
          class: finding.case,
          action: state,
          detail: { kind, failure: failure?.en },
        }),
      );
    },
    async [Symbol.asyncDispose]() {
      await opening?.then((store) => store.destroy()).catch(() => {});
    },
  };
}

/** An offer that was copied with a home, or that predates a change of store, names an item that is not its own. */
async function itemOf(store: Store, offer: StoredOffer): Promise<ReviewItem | undefined> {
  const item = await readItem(store, offer.item ?? 0);
  return item?.subject === offer.subject && (item.host ?? null) === hostOf(store) ? item : undefined;
}

function evidenceOf({ finding, fix, diff }: Offer, language: Language, explanation?: string): Evidence {
  return {
    fault: finding.detail[language],
    repair: redact(fix.summary[language]),
    reason: redact(explanation ?? fix.needsOwner?.[language] ?? ""),
    actions: fix.actions.map(describeAction).join("; "),
    diff,
  };
}
