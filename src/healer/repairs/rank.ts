import type { Action } from "../actions/action.ts";
import type { Case } from "../cases/library.ts";
import { similarity } from "../cases/similarity.ts";
import { type Finding, type Fix, isSameFix, nameOf, onlyRestarts } from "../finding.ts";
import type { Repair } from "../result.ts";

/** After so many more failures than successes, the watchdog asks before it tries a fix again. */
const FAILURES_TO_DEMOTE = 2;
const LOSE_NOTHING: readonly Action["do"][] = ["config.set", "config.move", "file.allow", "gateway.restart"];

const ASK = {
  undone: { en: "You took this repair back last time.", zh: "上次你撤销了此修复。" },
  failed: { en: "This repair has failed before.", zh: "此修复之前失败过。" },
  similar: { en: "It repaired a similar fault before.", zh: "它曾修复过类似的故障。" },
};

export interface Memory {
  /** Oldest first. */
  repairs: readonly Repair[];
  cases: readonly Case[];
  threshold: number;
  /** Nobody asked for this heal. */
  unattended: boolean;
}

export function faultText({ case: id, subject, detail }: Repair["finding"]): string {
  return `${id} ${subject} ${detail.en}`;
}

/** A finding's fixes, with those that have repaired a similar fault. What has worked comes first, and what has failed last. */
export function rankFixes(finding: Finding, { repairs, cases, threshold, unattended }: Memory): Fix[] {
  const isSimilar = (text: string): boolean => similarity(text, faultText(finding)) >= threshold;
  const similar = repairs.filter((one) => one.finding.case === finding.case && isSimilar(faultText(one.finding)));
  // A probe's own fix is worked out afresh, since an old one would bring back an old value.
  const remembered: Fix[] = [
    ...similar.filter(({ kind, state }) => kind === "assisted" && state === "kept").map(({ fix }) => fix),
    ...cases
      .filter(({ fault }) => fault && isSimilar(fault))
      .map(({ title, actions = [] }) => ({ summary: title, actions })),
  ].filter(({ actions }) => actions.length > 0);
  const candidates = [...finding.fixes, ...remembered.map((fix) => ({ ...fix, needsOwner: ASK.similar }))];
  const distinct = candidates.filter((fix, at) => candidates.findIndex((other) => isSameFix(fix, other)) === at);

  const judged = distinct.map((fix) => {
    const tries = similar.filter(
      (one) => isSameFix(one.fix, fix) || (one.kind === "automatic" && isAlike(one.fix, fix)),
    );
    const score = tries.reduce((sum, { state }) => sum + (state === "kept" ? 1 : state === "interrupted" ? 0 : -1), 0);
    const last = tries.findLast((one) => nameOf(one.finding) === nameOf(finding));
    const wasChosen = last?.state === "kept" && last.kind === "assisted" && isSameFix(last.fix, fix);
    const fitsNow = finding.fixes.length === 0 || finding.fixes.includes(fix);
    let { needsOwner } = fix;
    if (wasChosen && fitsNow && fix.actions.every((action) => LOSE_NOTHING.includes(action.do))) needsOwner = undefined;
    if (unattended && !onlyRestarts(fix)) {
      if (last?.state === "undone") needsOwner ??= ASK.undone;
      if (score <= -FAILURES_TO_DEMOTE) needsOwner ??= ASK.failed;
    }
    return { fix: { ...fix, needsOwner }, score };
  });
  return judged.toSorted((a, b) => b.score - a.score).map(({ fix }) => fix);
}

/** The same way of repairing, whatever the place and the value. */
function isAlike(a: Fix, b: Fix): boolean {
  const ways = ({ actions }: Fix): string => actions.map((action) => action.do).join();
  return !b.needsOwner && ways(a) === ways(b);
}
