import { html, raw } from "hono/html";
import { VERSION } from "../../config/version.ts";
import type { Language } from "../../journal/causes.ts";
import { STYLE } from "./style.ts";

/** Even if some text did get through as markup, nothing could run or be fetched. */
export const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** What `html` gives: it escapes every value that is not itself such a part. */
export type Markup = ReturnType<typeof html>;

export interface Report {
  /** For its file. */
  name: string;
  html: string;
}

export function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export async function documentOf(language: Language, title: string, subtitle: string, body: Markup): Promise<string> {
  const now = timeOf(Date.now());
  const made = {
    en: `Made by clawmend ${VERSION} at ${now}. Secrets that it recognises are masked.`,
    zh: `由 clawmend ${VERSION} 于 ${now} 生成，已识别的密钥均已遮盖。`,
  };
  const page = html`<!doctype html>
<html lang="${language === "zh" ? "zh-CN" : "en"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${raw(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<header><h1>${title}</h1><p>${subtitle}</p></header>
<main>${body}</main>
<footer>${made[language]}</footer>
</body>
</html>
`;
  return String(await page);
}
