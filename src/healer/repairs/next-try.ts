// Which fix is tried next, as pure functions of the ranked findings.

import { type Category, type Finding, type Fix, faultsAmong } from "../finding.ts";
import type { Try } from "./attempt.ts";

/** Without their snapshots: the owner of a stopped gateway may have emptied the config to begin again. */
export function blockersAmong(findings: Finding[]): Finding[] {
  const isInPlace = ({ actions }: Fix): boolean => actions.every((action) => action.do !== "config.restore");
  return findings
    .filter(({ blocksStart }) => blocksStart)
    .map((finding) => ({ ...finding, fixes: finding.fixes.filter(isInPlace) }));
}

export function nextRepair(findings: Finding[], suspect: Category | undefined): Try | undefined {
  const tries = unaskedTries(findings).filter((one) => !restarts(one));
  const blocker = tries.find(({ finding }) => finding.blocksStart || finding.case === "disk-full");
  return blocker ?? tries.find(({ finding }) => finding.category === suspect) ?? tries[0];
}

/** Only when nothing is left that would stop the gateway. */
export function nextRestart(findings: Finding[]): Try | undefined {
  return faultsAmong(findings).some(({ blocksStart }) => blocksStart)
    ? undefined
    : unaskedTries(findings).find(restarts);
}

function unaskedTries(findings: Finding[]): Try[] {
  return faultsAmong(findings).flatMap((finding) =>
    finding.fixes.filter(({ needsOwner }) => !needsOwner).map((fix): Try => ({ finding, fix, kind: "automatic" })),
  );
}

export function restarts({ fix }: Try): boolean {
  return fix.actions.some((action) => action.do === "gateway.restart");
}

/** No other repair is in sight, and no gateway has to take this one first. */
export function isLastEdit(next: Try, findings: Finding[]): boolean {
  const isOther = (one: Try): boolean => one.finding !== next.finding && !restarts(one);
  return onlyEditsConfig(next) && isGatewayDown(findings) && !unaskedTries(findings).some(isOther);
}

export function isGatewayDown(findings: Finding[]): boolean {
  return findings.some((finding) => finding.case === "gateway-down");
}

export function onlyEditsConfig({ fix }: { fix: Fix }): boolean {
  return fix.actions.every((action) => action.do.startsWith("config."));
}
