import { addLinkToken } from "../access/tokens.ts";
import { findHome } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import { pageUrl } from "../config/page-url.ts";
import { findServing } from "../config/serving.ts";
import { requireOwner } from "../review/decider.ts";
import { type JsonOption, localeLanguage, print } from "./print.ts";

const ADVICE = {
  en: "Open this link while `clawmend serve` runs. Whoever has it can decide in your name, so keep it to yourself.",
  zh: "请在 `clawmend serve` 运行时打开此链接。任何拿到它的人都能以你的名义做决定，请勿外传。",
};

/** The token is in the fragment, which a browser sends to no server. */
export function signInLink(home: string, page: string): { url: string; token: string; name: string } {
  const name = requireOwner("make a sign-in link");
  const token = addLinkToken(home, name);
  return { url: `${page}#token=${token}`, token, name };
}

export function page(options: JsonOption): void {
  const home = findHome();
  const { web, relay } = loadConfig(home);
  const link = signInLink(home, pageUrl({ web, relay: { ...relay, ...findServing(home) } }));
  print(options, link, () => [link.url]);
  if (!options.json) console.error(ADVICE[localeLanguage()]);
}
