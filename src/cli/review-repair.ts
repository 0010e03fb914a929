import { loadConfig } from "../config/load.ts";
import { readOffer } from "../healer/repairs/offers.ts";
import { tend } from "../healer/repairs/tend.ts";
import type { ReviewItem } from "../review/item.ts";
import { REPAIR_NEXT } from "../review/words.ts";
import { healLines, healView } from "./healer-lines.ts";
import { type JsonOption, print } from "./print.ts";
import { styleOf } from "./ward.ts";

/** Acts on an answer that has just been recorded. */
export async function actOnRepair(home: string, item: ReviewItem, options: JsonOption): Promise<void> {
  // Another host's item is left to its watchdog, though this one may have the same fault.
  const offer = readOffer(home, item.subject);
  const install = offer?.item === item.id ? offer.install : undefined;
  const ward = install && { home, install, settings: loadConfig(home).healer, env: process.env };
  const result = ward && (await tend(ward));
  if (!result)
    return print(options, item, () => [
      `#${item.id} ${REPAIR_NEXT[item.status === "approved" ? "approved" : "rejected"][item.language]}`,
    ]);
  const style = styleOf(ward);
  print(options, { ...item, heal: healView(result, style) }, () => healLines(result, style));
  if (result.repairs.some(({ state }) => state !== "kept")) process.exitCode = 1;
}
