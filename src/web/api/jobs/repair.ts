import { loadConfig } from "../../../config/load.ts";
import type { Ward } from "../../../healer/patient.ts";
import { readOffer } from "../../../healer/repairs/offers.ts";
import { tend } from "../../../healer/repairs/tend.ts";
import { undo } from "../../../healer/repairs/undo.ts";
import { watchFolder } from "../../../healer/watch/folder.ts";
import { isWatched } from "../../../healer/watch/lock.ts";
import type { Language } from "../../../journal/causes.ts";
import type { Install } from "../../../openclaw/install.ts";
import { installOf } from "./install.ts";

/** Acts on the owner's answer to an offer. */
export async function repair(home: string, subject: string): Promise<void> {
  const offer = readOffer(home, subject);
  if (!offer) return;
  // A service manager ends every process of the gateway's unit, orphans too. The watchdog is outside it.
  const restarts = offer.fix.actions.some((action) => action.do === "gateway.restart");
  if (restarts && isWatched(watchFolder(home, offer.install.stateDir))) return;
  await tend(wardOf(home, offer.install));
}

export async function undoRepair(
  home: string,
  { id, configFile, language }: { id: string; configFile: string; language: Language },
): Promise<{ gone: string[]; problem?: string }> {
  const ward = wardOf(home, installOf(configFile));
  const { gone, problem } = await undo({ ...ward, settings: { ...ward.settings, language } }, id);
  return { gone, problem };
}

function wardOf(home: string, install: Install): Ward {
  return { home, install, settings: loadConfig(home).healer, env: process.env };
}
