import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Probe } from "../finding.ts";
import { type Chain, chainsOf } from "./chains.ts";
import { type Endpoint, endpointsOf } from "./endpoints.ts";
import { offerFallback, spareModels } from "./fallbacks.ts";
import { findingsOf } from "./findings.ts";
import { standingsSoFar } from "./history.ts";
import { sceneOf } from "./scene.ts";
import type { Standing } from "./trouble.ts";

const ANSWER_WITHIN_MS = 3500;
/** Providers that no agent uses are asked only once one in use has failed, or has been silent for this long. */
const SPARES_AFTER_MS = 1500;

/** Asks the providers in use, side by side, with requests that cost nothing. */
export const probeProviders: Probe = async (patient) => {
  const [scene, { visit }] = await Promise.all([sceneOf(patient), import("./visit.ts")]);
  if (!scene) return [];
  const chains = chainsOf(scene.settings);
  const used = modelsOf(chains);
  const inUse = endpointsOf(scene, used);
  const unused = spareModels(scene.settings).filter((model) => !used.includes(model));
  const spare = endpointsOf(scene, unused);
  const soFar = await standingsSoFar(scene, [...inUse, ...spare]);

  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  setMaxListeners(0, signal);
  const visitAll = async (endpoints: Endpoint[]): Promise<Standing[]> =>
    (await Promise.all(endpoints.map((endpoint) => visit(endpoint, signal)))).flat();
  const visited = visitAll(inUse);
  const early = await Promise.race([visited, sleep(SPARES_AFTER_MS, undefined, { ref: false })]);
  const [standings, spares] = await Promise.all([visited, visitAll(early && !early.some(isFailing) ? [] : spare)]);

  const failedLately = soFar.filter(isFailing).map(({ model }) => model);
  const sound = [...standings, ...spares].filter((one) => !isFailing(one) && !failedLately.includes(one.model));
  const offered = sound.filter(({ trouble }) => !trouble);
  return [
    ...findingsOf(standings, chains, namesOf(sound)),
    ...chains.flatMap((chain) => offerFallback(chain, standings, offered)),
  ];
};

/** Finds a gateway that is ready but useless, from its keys and from how its latest turns ended. It asks no provider. */
export const probeModelHealth: Probe = async (patient) => {
  const scene = await sceneOf(patient);
  if (!scene) return [];
  const chains = chainsOf(scene.settings);
  const standings = await standingsSoFar(scene, endpointsOf(scene, modelsOf(chains)));
  return findingsOf(standings, chains, namesOf(standings.filter(({ trouble }) => !trouble)));
};

function isFailing({ trouble }: Standing): boolean {
  return trouble !== undefined && !trouble.isDoubtful;
}

function modelsOf(chains: Chain[]): string[] {
  return chains.flatMap(({ models }) => models);
}

function namesOf(standings: Standing[]): string[] {
  return standings.map(({ model }) => model);
}
