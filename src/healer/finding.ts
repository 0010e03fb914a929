import type { Words } from "../journal/causes.ts";
import type { Action } from "./actions/action.ts";
import type { Patient } from "./patient.ts";

export const CATEGORIES = ["memory", "gateway", "config", "network", "api", "agent", "permission", "install"] as const;
export type Category = (typeof CATEGORIES)[number];

/** One thing that is wrong. Its texts may quote files and logs, and are redacted before they are stored or shown. */
export interface Finding {
  /** Its row in the case library, which has its title and general advice. */
  case: string;
  category: Category;
  /** The file, key, provider or port. With `case` it names the fault: a repair has helped once that name is gone. */
  subject: string;
  /** What was seen. */
  detail: Words;
  /** What the owner can do about this one, such as the exact command. */
  advice?: Words;
  /** Worth knowing, but nothing is broken. It is never repaired, and fails no check. */
  isWarning?: boolean;
  /** The gateway cannot start until it is repaired. */
  blocksStart?: boolean;
  /** Best first. */
  fixes: Fix[];
}

export interface Fix {
  summary: Words;
  actions: Action[];
  /** Why the owner has to choose it: it is one of several readings, or it loses something, which this names. */
  needsOwner?: Words;
}

export const PROBE_FAILED = "probe-failed";

/** It changes nothing, not even a file's time, and spends no tokens. */
export type Probe = (patient: Patient) => Promise<Finding[]>;

export function nameOf(finding: Pick<Finding, "case" | "subject">): string {
  return `${finding.case} ${finding.subject}`;
}

export function faultsAmong<Found extends Pick<Finding, "isWarning">>(findings: readonly Found[]): Found[] {
  return findings.filter(({ isWarning }) => !isWarning);
}

export function onlyRestarts({ actions }: Fix): boolean {
  return actions.every((action) => action.do === "gateway.restart");
}

export function isSameFix(a: Fix, b: Fix): boolean {
  return JSON.stringify(a.actions) === JSON.stringify(b.actions);
}

/** It says only that a part could not be checked. */
export function isDoubt(finding: Pick<Finding, "case">): boolean {
  return finding.case === PROBE_FAILED || finding.case === "config-unchecked";
}
