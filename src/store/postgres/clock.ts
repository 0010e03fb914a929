const REFRESH_MS = 60_000;
const JUMP_MS = 1000;

export const SERVER_NOW = "(extract(epoch from clock_timestamp()) * 1000)::float8 as now";

/** The server's clock, carried forward by this host's monotonic one, so that setting this host's clock changes nothing. */
export class ServerClock {
  #offset = 0;
  #readAt = Number.NEGATIVE_INFINITY;
  #wallOffset = 0;

  now(): number {
    return Math.floor(performance.now() + this.#offset);
  }

  /**
   * `serverNow` was read at some moment since `askedAt`. The offset moves only as far as that proves it wrong, so a slow
   * answer never turns the clock back.
   */
  set(serverNow: number, askedAt: number): void {
    const isFirst = this.#readAt === Number.NEGATIVE_INFINITY;
    this.#readAt = performance.now();
    const least = serverNow - this.#readAt;
    this.#offset = isFirst ? least : Math.min(Math.max(this.#offset, least), serverNow - askedAt);
    this.#wallOffset = Date.now() - this.#readAt;
  }

  /** A monotonic clock stands still while a laptop sleeps, which shows as a jump of the wall clock against it. */
  isStale(): boolean {
    const now = performance.now();
    return now - this.#readAt > REFRESH_MS || Math.abs(Date.now() - now - this.#wallOffset) > JUMP_MS;
  }
}
