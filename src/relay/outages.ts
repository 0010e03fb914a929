import { backoffMs } from "./next-step.ts";

/** Waiting turns return over this long, not in one burst. */
const SPREAD_MS = 600;
/** An outage in which nothing has failed for this long is over, as far as anyone knows. */
const FORGET_MS = 60_000;

interface Outage {
  since: number;
  waiting: (() => void)[];
  probes: number;
  /** Runs from one probe until the next may start. */
  pause: NodeJS.Timeout | undefined;
  forget: NodeJS.Timeout;
}

/** Lets the turns that wait for one provider take turns at probing it, and frees them all when it is back. */
export class Outages {
  readonly #byKey = new Map<string, Outage>();

  report(key: string): void {
    if (this.#byKey.get(key)?.forget.refresh()) return;
    const forget = setTimeout(() => this.end(key), FORGET_MS).unref();
    this.#byKey.set(key, { since: performance.now(), waiting: [], probes: 0, pause: undefined, forget });
  }

  get any(): boolean {
    return this.#byKey.size > 0;
  }

  has(key: string): boolean {
    return this.#byKey.has(key);
  }

  /** Calls `go` when it is the caller's turn to probe, or the outage is over. Returns how to stop waiting. */
  wait(key: string, go: () => void): () => void {
    const outage = this.#byKey.get(key);
    if (!outage) {
      go();
      return () => {};
    }
    outage.waiting.push(go);
    if (!outage.pause) this.#probe(outage);
    return () => {
      outage.waiting = outage.waiting.filter((other) => other !== go);
    };
  }

  /** A request that was accepted before the outage began says nothing about its end. */
  end(key: string, requestStartedAt = Infinity): void {
    const outage = this.#byKey.get(key);
    if (!outage || requestStartedAt < outage.since) return;
    this.#byKey.delete(key);
    clearTimeout(outage.pause);
    clearTimeout(outage.forget);
    for (const [place, go] of outage.waiting.entries()) setTimeout(go, (SPREAD_MS * place) / outage.waiting.length);
  }

  /** Round robin, so that a request which fails for reasons of its own cannot keep the others waiting. */
  #probe(outage: Outage): void {
    const go = outage.waiting.shift();
    outage.pause = undefined;
    if (!go) return;
    // The shortest backoff: a turn that waits alone is never delayed by this.
    outage.pause = setTimeout(() => this.#probe(outage), backoffMs(++outage.probes + 1, 0));
    go();
  }
}
