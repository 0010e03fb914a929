import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { Language } from "../../journal/causes.ts";
import { languageOf, localeLanguage } from "../../journal/language.ts";
import { attempt } from "../../openclaw/attempt.ts";
import type { Ward } from "../patient.ts";
import { configHome } from "./desktop.ts";

/** `symptom` is in the owner's words. The watchdog's are always English, and say nothing of the reader. */
export function languageFor(ward: Ward, symptom = ""): Language {
  if (ward.settings.language !== "auto") return ward.settings.language;
  const written = languageOf(symptom);
  if (written) return written;
  const locale = localeIn(ward.env) ?? storedLocale(ward);
  return locale ? (locale.startsWith("zh") ? "zh" : "en") : localeLanguage();
}

/** "C" is what a service gets when nobody chose a locale. */
function localeIn({ LANGUAGE, LC_ALL, LC_MESSAGES, LANG }: NodeJS.ProcessEnv): string | undefined {
  return [LANGUAGE, LC_ALL, LC_MESSAGES, LANG].find((name) => name && !/^(?:C|POSIX)(?:\.|$)/.test(name));
}

/** What the desktop would have put in the variables. On Windows, `Intl` asks the system itself. */
function storedLocale(ward: Ward): string | undefined {
  if (process.platform === "darwin") {
    const options = { encoding: "utf8", timeout: 2000, stdio: "pipe" } as const;
    const list = attempt(() => execFileSync("/usr/bin/defaults", ["read", "-g", "AppleLanguages"], options));
    return list?.match(/[a-z]{2,3}/)?.[0];
  }
  const read = (file: string): string => attempt(() => readFileSync(file, "utf8").trim()) ?? "";
  const variables = (file: string): string | undefined => localeIn(parseEnv(read(file)));
  return (
    variables(join(configHome(ward), "locale.conf")) ??
    variables(join(configHome(ward), "plasma-localerc")) ??
    localeIn({ LANG: read(join(configHome(ward), "user-dirs.locale")) }) ??
    variables("/etc/locale.conf") ??
    variables("/etc/default/locale")
  );
}
