import { loadConfig } from "../config/load.ts";
import { loadCases } from "../healer/cases/library.ts";
import { languageFor } from "../healer/escalation/language.ts";
import type { Ward } from "../healer/patient.ts";
import type { Language } from "../journal/causes.ts";
import { findTarget } from "../openclaw/install.ts";
import type { Style } from "./healer-lines.ts";

/** `language` takes the place of `healer.language`. */
export function findWard(profile?: string, language?: Language): Ward {
  const target = findTarget(profile);
  const settings = loadConfig(target.home).healer;
  return { ...target, settings: { ...settings, language: language ?? settings.language } };
}

export function styleOf(ward: Ward, symptom?: string): Style {
  return { language: languageFor(ward, symptom), cases: loadCases(ward.home, console.error) };
}
