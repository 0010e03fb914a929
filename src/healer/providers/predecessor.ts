import { isLocalHost, isLoopback } from "../../config/addresses.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { leavesOf } from "../../openclaw/config/path.ts";
import { readSettings } from "../../openclaw/settings.ts";
import { DAY_MS } from "../../system/time.ts";
import { isReadOnly } from "../config/chart.ts";
import { snapshotsOf } from "../config/snapshots.ts";
import { type Chain, chainsOf } from "./chains.ts";
import { modelIdOf } from "./endpoints.ts";
import type { Standing } from "./trouble.ts";

const LATELY_MS = DAY_MS;

/**
 * Whether `spare` may become a fallback unasked: the owner has just gone from it, on this machine, to a provider
 * outside. It has had these same conversations, and the change was not made to keep them private. A change to a
 * local server may have been, and a local address may lead on to a cloud.
 */
export function mayStepBackIn(chain: Chain, away: Standing, spare: Standing): boolean {
  const { url, entry, patient } = spare.endpoint;
  const row = entry.models?.find(({ id }) => id === modelIdOf(spare.model));
  const isPriced = leavesOf(row?.cost).some(({ value }) => Number(value) > 0);
  if (!isLoopback(url.hostname) || /[:-]cloud$/.test(spare.model) || isPriced) return false;
  // A list of fallbacks, even an empty one, is the owner's word on who may step in.
  const hasList = typeof chain.written !== "string" && chain.written.fallbacks !== undefined;
  if (hasList || isLocalHost(away.endpoint.url.hostname) || isReadOnly(patient)) return false;

  for (const { at, config } of snapshotsOf(patient)) {
    const chains = attempt(() => chainsOf(readSettings(config))) ?? [];
    const models = chains.find(({ path }) => path.join() === chain.path.join())?.models ?? [];
    if (models.join() !== chain.models.join()) return models[0] === spare.model && Date.now() - at < LATELY_MS;
  }
  return false;
}
