import type { Route } from "../config/routes.ts";
import type { Config } from "../config/schema.ts";
import type { Journal } from "../journal/journal.ts";
import type { Contract } from "../output/contracts/contract.ts";
import type { LazyStore } from "../store/lazy-store.ts";
import type { HabitBook } from "./habits.ts";
import type { Outages } from "./outages.ts";
import type { Runs } from "./runs.ts";
import type { Send } from "./upstream.ts";

/** What all of a relay's requests share. */
export interface Relay {
  config(): Config;
  contracts(): readonly Contract[];
  routes(): readonly Route[];
  store: LazyStore;
  send: Send;
  journal: Journal;
  habits: HabitBook;
  outages: Outages;
  runs: Runs;
  /** Model requests that are being answered. */
  openRequests: number;
}

/** Up to this many open requests, time counts for more than memory. */
const ROOMY = 100;

export function isCrowded({ openRequests }: Relay): boolean {
  return openRequests > ROOMY;
}
