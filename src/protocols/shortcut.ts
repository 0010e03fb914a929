const MOST_MISSES = 6;
const RETRY_EVERY = 32;

/** Paces a shortcut that costs time when it fails: after several misses in a row it is tried only now and then. */
export class Shortcut {
  #misses = 0;

  isWorthTrying(): boolean {
    return this.#misses < MOST_MISSES || ++this.#misses % RETRY_EVERY === 0;
  }

  missed(): void {
    this.#misses++;
  }

  worked(): void {
    this.#misses = 0;
  }
}
