import type { Language, Words } from "../../../journal/causes.ts";
import { createCell } from "./cell.ts";
import { settings } from "./storage.ts";

type Theme = "light" | "dark";

const LANGUAGES: readonly Language[] = ["en", "zh"];
const THEMES: readonly Theme[] = ["light", "dark"];
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

const chosen = <Value>(name: string, values: readonly Value[]): Value | undefined =>
  values.find((value) => value === settings.read(name));
const systemTheme = (): Theme => (darkSystem.matches ? "dark" : "light");
const browserLanguage = (): Language =>
  navigator.languages.flatMap((tag) => LANGUAGES.filter((known) => tag.startsWith(known)))[0] ?? "en";

export const language = createCell(chosen("language", LANGUAGES) ?? browserLanguage());
export const theme = createCell(chosen("theme", THEMES) ?? systemTheme());

export function say(words: Words): string {
  return words[language.get()];
}

/** The browser's own region for the language, if it has one, so that dates read as they do elsewhere. */
export function locale(): string {
  return navigator.languages.find((tag) => new RegExp(`^${language.get()}-[A-Z]{2}$`).test(tag)) ?? language.get();
}

export function switchLanguage(): void {
  language.set(language.get() === "en" ? "zh" : "en");
  settings.write("language", language.get());
}

/** To switch back to the system's theme is to follow it again. */
export function switchTheme(): void {
  theme.set(theme.get() === "dark" ? "light" : "dark");
  settings.write("theme", theme.get() === systemTheme() ? undefined : theme.get());
}

export function followPreferences(): void {
  const apply = (): void => {
    document.documentElement.lang = language.get() === "zh" ? "zh-CN" : "en";
    document.documentElement.dataset.theme = theme.get();
  };
  apply();
  language.listen(apply);
  theme.listen(apply);
  darkSystem.addEventListener("change", () => theme.set(chosen("theme", THEMES) ?? systemTheme()));
}
