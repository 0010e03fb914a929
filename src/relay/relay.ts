import type { RelayConfig } from "../config/schema.ts";
import type { Journal } from "../journal/journal.ts";
import type { HabitBook } from "./habits.ts";
import type { Outages } from "./outages.ts";
import type { Runs } from "./runs.ts";
import type { Send } from "./upstream.ts";

/** What all of a relay's requests share. */
export interface Relay {
  config(): RelayConfig;
  send: Send;
  journal: Journal;
  habits: HabitBook;
  outages: Outages;
  runs: Runs;
}
