import type { Words } from "../journal/causes.ts";
import { redact } from "../journal/redact.ts";
import { probeConfig } from "./config/probe.ts";
import { type Scrub, scrubberFor } from "./escalation/secrets.ts";
import { type Category, type Finding, nameOf, PROBE_FAILED, type Probe } from "./finding.ts";
import { probeGateway } from "./gateway/probe.ts";
import { probeInstall } from "./install/probe.ts";
import { examine, type Patient, type Ward } from "./patient.ts";
import { probeModelHealth, probeProviders } from "./providers/probe.ts";
import { probeDatabases, probeDisk, probePermissions } from "./storage/probes.ts";
import { mapWords } from "./words.ts";

/** In the order of repair: each fault can cause, or hide, those below it. */
const PROBES = {
  disk: [probeDisk, "gateway"],
  permissions: [probePermissions, "permission"],
  install: [probeInstall, "install"],
  config: [probeConfig, "config"],
  databases: [probeDatabases, "memory"],
  models: [probeModelHealth, "api"],
  providers: [probeProviders, "network"],
  gateway: [probeGateway, "gateway"],
} satisfies Record<string, [Probe, Category]>;

export type ProbeName = keyof typeof PROBES;
export const ALL_PROBES = Object.keys(PROBES) as ProbeName[];
export const LOCAL_PROBES: ProbeName[] = ALL_PROBES.filter((name) => name !== "providers");

/** What is known of an install, with each probe's latest findings. */
export interface Survey {
  patient: Patient;
  byProbe: Partial<Record<ProbeName, Finding[]>>;
}

/** Runs these probes side by side. The other findings of `earlier` stand. */
export function survey(ward: Ward, names: readonly ProbeName[], earlier?: Survey): Promise<Survey> {
  return extend({ patient: examine(ward), byProbe: earlier?.byProbe ?? {} }, names);
}

/** With more probes of an install that has not been changed since. */
export async function extend({ patient, byProbe }: Survey, names: readonly ProbeName[]): Promise<Survey> {
  const found = await Promise.all(names.map(async (name) => [name, await runProbe(name, patient)] as const));
  return { patient, byProbe: { ...byProbe, ...Object.fromEntries(found) } };
}

export function findingsOf({ byProbe }: Survey): Finding[] {
  return ALL_PROBES.flatMap((name) => byProbe[name] ?? []);
}

export function probeOf({ byProbe }: Survey, finding: Finding): ProbeName {
  return ALL_PROBES.find((name) => byProbe[name]?.some((found) => nameOf(found) === nameOf(finding))) ?? "config";
}

async function runProbe(name: ProbeName, patient: Patient): Promise<Finding[]> {
  const [probe, category] = PROBES[name];
  const findings = await probe(patient).catch(({ message }: Error): Finding[] => {
    const detail = { en: `The ${name} probe could not finish: ${message}`, zh: `${name} 检查未能完成：${message}` };
    return [{ case: PROBE_FAILED, category, subject: name, detail, isWarning: true, fixes: [] }];
  });
  if (findings.length === 0) return findings;
  const scrub = scrubberFor(patient);
  return findings.map((finding) => scrubbed(finding, scrub));
}

function scrubbed(finding: Finding, scrub: Scrub): Finding {
  const { subject, detail, advice, fixes } = finding;
  const hide = (words: Words): Words => mapWords(words, scrub);
  return {
    ...finding,
    // A fault's name must not change with the config's secrets.
    subject: redact(subject),
    detail: hide(detail),
    advice: advice && hide(advice),
    fixes: fixes.map((fix) => ({ ...fix, summary: hide(fix.summary) })),
  };
}
