import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { findHome } from "../config/home.ts";
import { UsageError } from "../config/usage-error.ts";
import type { Language } from "../journal/causes.ts";
import type { Range } from "../journal/statistics/figures.ts";
import { findItem } from "../review/queue.ts";
import type { Report } from "../web/report/document.ts";
import { itemReport } from "../web/report/item.ts";
import { periodReport } from "../web/report/period.ts";
import { ledgerToShow, storeToRead } from "./open-ledger.ts";
import { type JsonOption, localeLanguage, print } from "./print.ts";

interface ReportOptions extends JsonOption {
  range?: Range;
  language?: Language;
  output?: string;
}

export async function report(item: number | undefined, options: ReportOptions): Promise<void> {
  const { range, language = localeLanguage(), output } = options;
  if (item !== undefined && range) throw new UsageError("--range is for a period's report. Give an item or a range.");
  const { name, html } = await (item === undefined ? ofPeriod(range ?? "7d", language) : ofItem(item, language));
  if (output === "-") return void process.stdout.write(html);
  const file = resolve(output ?? name);
  try {
    writeFileSync(file, html, { mode: 0o600 });
  } catch (error) {
    throw new Error(`The report cannot be saved as ${file}: ${(error as Error).message}`);
  }
  print(options, { file }, () => [file]);
}

async function ofItem(id: number, language: Language): Promise<Report> {
  await using ledger = await ledgerToShow();
  return await itemReport(ledger, await findItem(ledger.store, id), findHome(), language);
}

async function ofPeriod(range: Range, language: Language): Promise<Report> {
  await using store = await storeToRead(findHome());
  return await periodReport(store, range, language);
}
