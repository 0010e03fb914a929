import type { Words } from "../journal/causes.ts";
import type { Finding, Fix } from "./finding.ts";

/** One fix that was tried. Its texts are redacted; its actions are not, since they may be tried again. */
export interface Repair {
  id: string;
  at: number;
  finding: Omit<Finding, "fixes">;
  fix: Fix;
  /** `automatic`: a probe's own fix, or a remembered one. `assisted`: the owner chose it, or a coding agent planned it. */
  kind: "automatic" | "assisted";
  /** `interrupted`: its heal was killed before it was verified. */
  state: "applying" | "kept" | "rolled_back" | "undone" | "interrupted";
  /** Why it was rolled back. */
  failure?: Words;
  /** Of what there was no room for a whole copy. */
  shortfalls?: Words[];
  /** Of the config, with secrets masked. */
  diff?: string;
}

export function keptAmong(repairs: readonly Repair[]): Repair[] {
  return repairs.filter(({ state }) => state === "kept");
}

/** A fix that waits for the owner. */
export interface Offer {
  finding: Omit<Finding, "fixes">;
  fix: Fix;
  diff?: string;
  /** Its review item. Absent in a dry run, or if the queue cannot be written. */
  item?: number;
}

/** A repair that has begun, and the faults that there were before it. */
export interface UnderWay {
  /** Of the heal's budget. */
  leftMs: number;
  fix: Fix;
  findings: Finding[];
}

export interface Diagnosed {
  report: string;
  /** By their names. */
  faults: string[];
}

/** What one `heal` found and did. */
export interface HealResult {
  id: string;
  at: number;
  elapsedMs: number;
  trigger: "owner" | "watch" | "test";
  /** What the owner, or the watchdog, saw. Redacted. */
  symptom?: string;
  /** The library's advice on the symptom, for when no probe explains it. */
  suggestion?: { case: string; title: Words; advice: Words };
  repairs: Repair[];
  /** Faults and warnings that are still there. */
  remaining: Finding[];
  offers: Offer[];
  status: "healthy" | "repaired" | "unrepaired";
  /** The report of a repair, or the diagnosis of a failure. */
  report?: string;
  scripts?: string[];
  /** What went wrong beside the repairs, such as a coding agent that gave no plan. */
  notes?: Words[];
}
