import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import { isOwn } from "../store/hosts.ts";
import type { LazyStore } from "../store/lazy-store.ts";
import { hostOf } from "../store/vantage.ts";

/** What the relay has learned about one model at one reasoning setting. */
export interface Habits {
  /** Recent waits for the first content. */
  startsMs: number[];
  /** The longest pause in each recent reply. */
  pausesMs: number[];
  /** Whether the provider sends finish reasons; absent until a reply shows it. */
  finishes?: boolean;
  /** Replies in a row without one, from a provider that used to send them. */
  missedFinishes: number;
  /** The provider ends plain answers with the finish reason of a tool call, as some versions of vLLM do. */
  announcesFalseCalls?: boolean;
  /** The model has closed a reasoning tag that it never opened, so its text cannot be told from its answer until the end. */
  leaksReasoning?: boolean;
  /** How many races may still be started. Each is paid for twice, so only a share of requests earns one. */
  races: number;
}

const SAMPLES_KEPT = 40;
const FEWEST_SAMPLES = 3;
const MODELS_KEPT = 1000;
const RACES_PER_REQUEST = 0.05;
const MOST_RACES_SAVED = 5;

export function earnRace(habits: Habits): void {
  habits.races = Math.min(MOST_RACES_SAVED, habits.races + RACES_PER_REQUEST);
}

export function trySpendRace(habits: Habits): boolean {
  if (habits.races < 1) return false;
  habits.races--;
  return true;
}

export function addSample(samples: number[], valueMs: number): void {
  if (samples.push(Math.round(valueMs)) > SAMPLES_KEPT) samples.shift();
}

/** The 90th percentile, so that one slow reply does not set the pace. */
export function usualOf(samples: readonly number[]): number | undefined {
  if (samples.length < FEWEST_SAMPLES) return undefined;
  return samples.toSorted((a, b) => a - b)[Math.round(0.9 * (samples.length - 1))];
}

/**
 * Habits live in memory. The store only carries them over a restart, so its failures are ignored. They are
 * one host's, since another's `localhost` is another server and its network has another pace.
 */
export class HabitBook {
  readonly #store: LazyStore;
  readonly #changed = new Set<string>();
  readonly #habits = new LRUCache<string, Habits>({ max: MODELS_KEPT, dispose: (_, key) => this.#changed.delete(key) });

  constructor(store: LazyStore) {
    this.#store = store;
  }

  of(key: string): Habits {
    const known = this.#habits.get(key);
    if (known) return known;
    const habits: Habits = { startsMs: [], pausesMs: [], missedFinishes: 0, races: MOST_RACES_SAVED };
    this.#habits.set(key, habits);
    return habits;
  }

  markChanged(key: string): void {
    this.#changed.add(key);
  }

  async load(): Promise<void> {
    try {
      const store = await this.#store.get();
      const newest = store
        .selectFrom("model_habits")
        .selectAll()
        .where(isOwn(store))
        .orderBy("updated_at", "desc")
        .limit(MODELS_KEPT);
      for (const row of await newest.execute()) this.#habits.set(row.key, JSON.parse(row.habits));
    } catch {}
  }

  async save(): Promise<void> {
    try {
      for (const key of this.#changed) {
        const row = { updated_at: Date.now(), habits: JSON.stringify(this.of(key)) };
        const store = await this.#store.get();
        await store
          .insertInto("model_habits")
          .values({ key, host: hostOf(store), ...row })
          .onConflict((conflict) => conflict.expression(sql`key, coalesce(host, '')`).doUpdateSet(row))
          .execute();
        this.#changed.delete(key);
      }
    } catch {}
  }
}
