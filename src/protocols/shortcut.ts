const MOST_MISSES = 6;
const RETRY_EVERY = 32;
/** The first try may only lay the ground for the second. */
const RETRIES_IN_A_ROW = 2;

/** Paces a shortcut that costs time when it fails: after several misses in a row it is tried only now and then. */
export class Shortcut {
  #misses = 0;
  #chances = 0;

  isWorthTrying(): boolean {
    return this.#misses < MOST_MISSES || ++this.#chances % RETRY_EVERY < RETRIES_IN_A_ROW;
  }

  missed(): void {
    this.#misses++;
  }

  worked(): void {
    this.#misses = 0;
  }
}
