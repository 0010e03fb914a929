import type { NewAlert } from "../../review/notify/alerts.ts";
import { languageFor } from "../escalation/language.ts";
import { faultsAmong } from "../finding.ts";
import type { Ward } from "../patient.ts";
import { type HealResult, keptAmong } from "../result.ts";

/** What an owner who is away should hear of a heal. */
export function alertOf(ward: Ward, { status, repairs, remaining, report }: HealResult): NewAlert | undefined {
  const kept = keptAmong(repairs);
  const made = kept.flatMap(({ finding, fix }) => [finding.detail, fix.summary]);
  const failures = repairs.flatMap(({ failure }) => failure ?? []);
  const hasFailed = status === "unrepaired" || (kept.length === 0 && failures.length > 0);
  const left = faultsAmong(remaining).map(({ detail }) => detail);
  const details = hasFailed ? [...left, ...failures] : made;
  if (details.length === 0) return undefined;
  return { kind: hasFailed ? "repair_failed" : "repaired", language: languageFor(ward), details, report };
}
