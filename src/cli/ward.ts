import { findHome } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import { loadCases } from "../healer/cases/library.ts";
import { languageFor } from "../healer/escalation/language.ts";
import type { Ward } from "../healer/patient.ts";
import { findInstall } from "../openclaw/install.ts";
import type { Style } from "./healer-lines.ts";

export function findWard(profile: string | undefined): Ward {
  const home = findHome();
  return { home, install: findInstall(profile), settings: loadConfig(home).healer, env: process.env };
}

export function styleOf(ward: Ward, symptom?: string): Style {
  return { language: languageFor(ward, symptom), cases: loadCases(ward.home, console.error) };
}
