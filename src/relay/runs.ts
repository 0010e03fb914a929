import { LRUCache } from "lru-cache";
import type { LazyStore } from "../store/lazy-store.ts";
import { promptly } from "../store/promptly.ts";
import { type RunFacts, readRunFacts } from "../store/runs.ts";
import { HOUR_MS, MINUTE_MS } from "../system/time.ts";
import type { Course } from "./course.ts";
import type { Failure } from "./failure.ts";
import type { Step } from "./next-step.ts";

/** What a request that ended badly leaves for the client's own retry of it, so that the two never multiply. */
export interface Budget {
  failures: Failure[];
  startedAt: number;
  credential: string;
  /** `restart` is the first half of a hand-over in two steps. */
  endedBy: Step["action"] | "restart";
}

const RUNS_KEPT = 5000;
/** Each holds whole outputs. */
const COURSES_KEPT = 200;
const UNUSABLE_LIFE_MS = HOUR_MS;
/** Far longer than OpenClaw waits between two tries. */
const BUDGET_LIFE_MS = 5 * MINUTE_MS;

/** What outlasts one request of a run. */
export class Runs {
  readonly budgets = new LRUCache<string, Budget>({ max: RUNS_KEPT, ttl: BUDGET_LIFE_MS });
  /** Runs that have had a stream broken. OpenClaw asks again only eight times in a run. */
  readonly broken = new LRUCache<string, true>({ max: RUNS_KEPT });
  /** Models whose last answer was that the key, the credit or the model is gone. They are no fallback to count on. */
  readonly unusable = new LRUCache<string, true>({ max: RUNS_KEPT, ttl: UNUSABLE_LIFE_MS });
  /** Runs in which an output was rejected, or that were handed to a fallback of ours. */
  readonly courses = new LRUCache<string, Course>({ max: COURSES_KEPT, ttl: UNUSABLE_LIFE_MS });
  courseKeptAt = 0;
  readonly #facts = new LRUCache<string, RunFacts>({ max: RUNS_KEPT });
  readonly #store: LazyStore;
  /** Reads that were given up on and have not ended. While there is one, no turn waits for another. */
  #overdue = 0;

  constructor(store: LazyStore) {
    this.#store = store;
  }

  knownFacts(traceId: string): RunFacts | undefined {
    return this.#facts.get(traceId);
  }

  /** A broken or slow store only means that the run stays as it was known. */
  async readFacts(traceId: string): Promise<RunFacts | undefined> {
    const reading = this.#read(traceId);
    if (this.#overdue === 0 && !(await promptly(reading))) {
      this.#overdue++;
      void reading.then(() => this.#overdue--);
    }
    return this.knownFacts(traceId);
  }

  async #read(traceId: string): Promise<true> {
    try {
      const facts = await readRunFacts(await this.#store.get(), traceId);
      if (facts) this.#facts.set(traceId, facts);
    } catch {}
    return true;
  }
}
