import { sequelOf } from "../../decisions/sequel.ts";
import type { Ledger } from "../../effects/ledger.ts";
import { readOperation } from "../../effects/rows.ts";
import { oneLine } from "../../journal/one-line.ts";
import { LONGEST_SHOWN } from "../../output/compare/layout.ts";
import { excerpt, withoutControls } from "../../output/held/describe.ts";
import { gistOf } from "../../review/format.ts";
import { type EvidenceName, kindOf, type ReviewItem } from "../../review/item.ts";
import { EVIDENCE_LABELS, QUESTIONS } from "../../review/words.ts";
import type { ItemDetail, ItemSummary, Sequel } from "../contract.ts";
import { readCandidates } from "./candidates.ts";
import { diffLines } from "./diff-lines.ts";
import { effectOf } from "./effects.ts";
import { type OtherHost, otherHosts } from "./host-names.ts";
import { optionsOf } from "./options.ts";

const LONGEST_GIST = 200;
/** The last line of a list of files, as the guard writes it. */
const MORE_FILES = /^(?:… and|……另有) (\d+) (?:more|项)$/;

export function summaryOf(item: ReviewItem, otherHost: OtherHost): ItemSummary {
  const { id, question, status, openedAt, closedAt, closedBy } = item;
  const words = { title: QUESTIONS[question].title, gist: oneLine(gistOf(item), LONGEST_GIST) };
  return {
    id,
    question,
    status,
    openedAt,
    closedAt,
    closedBy,
    kind: kindOf(item),
    ...words,
    host: otherHost(item.host),
  };
}

/** `isExact`: with the outputs' own texts, which may hold secrets. */
export async function detailOf(ledger: Ledger, item: ReviewItem, home: string, isExact: boolean): Promise<ItemDetail> {
  const { store } = ledger;
  const { candidates: _, files, diff, ...evidence } = item.evidence;
  const kind = kindOf(item);
  const otherHost = await otherHosts(store);
  const operation = kind === "effect" ? await readOperation(store, item.subject) : undefined;
  const sequel = item.status === "open" ? undefined : await sequelOf(ledger, item, home);
  return {
    ...summaryOf(item, otherHost),
    evidence: (Object.entries(evidence) as [EvidenceName, string][])
      .filter(([, text]) => text)
      .map(([name, text]) => ({ name, label: EVIDENCE_LABELS[name], text: withoutControls(text) })),
    options: optionsOf(item, operation),
    // The journal has nothing about an offer until it is answered.
    run: kind === "repair" && item.closedBy === undefined ? undefined : item.subject,
    effect: operation && effectOf(operation, otherHost),
    candidates: kind === "output" ? await readCandidates(store, item, isExact) : undefined,
    files: files ? filesOf(files) : undefined,
    diff: diffLines(diff),
    sequel: isExact ? sequel : masked(sequel),
  };
}

function filesOf(list: string): ItemDetail["files"] {
  const lines = list.split("\n");
  const [, more] = MORE_FILES.exec(lines.at(-1) ?? "") ?? [];
  return { paths: more ? lines.slice(0, -1) : lines, more: Number(more ?? 0) };
}

function masked(sequel: Sequel | undefined): Sequel | undefined {
  return sequel?.accepted ? { ...sequel, accepted: withoutControls(excerpt(sequel.accepted, LONGEST_SHOWN)) } : sequel;
}
