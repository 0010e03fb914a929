const LONGEST_PERIOD = 4000;
const FEWEST_REPEATS = 8;
const ANCHOR_LENGTH = 48;
/** How many earlier places of the anchor are tried as the period, since a loop's unit may repeat a line itself. */
const PERIODS_TRIED = 32;

/** Finds text that has become one passage repeated word for word. Linear in the text, in bounded memory. */
export class RepetitionDetector {
  readonly #limit: number;
  #tail = "";
  #unchecked = 0;
  found = false;

  /** `limit` is how many characters of repetition are still taken as meant. */
  constructor(limit: number) {
    this.#limit = limit;
  }

  push(piece: string): void {
    this.#tail += piece;
    this.#unchecked += piece.length;
    if (this.found || this.#tail.length < this.#limit || this.#unchecked < this.#limit / 8) return;
    this.#unchecked = 0;
    this.#tail = this.#tail.slice(-Math.max(this.#limit, LONGEST_PERIOD * FEWEST_REPEATS));
    this.found = endsInLoop(this.#tail, this.#limit);
  }
}

function endsInLoop(text: string, limit: number): boolean {
  const recent = text.slice(-(LONGEST_PERIOD + ANCHOR_LENGTH));
  const anchorAt = recent.length - ANCHOR_LENGTH;
  const anchor = recent.slice(anchorAt);
  let at = anchorAt;
  for (let tries = 0; tries < PERIODS_TRIED && at > 0; tries++) {
    at = recent.lastIndexOf(anchor, at - 1);
    if (at < 0) return false;
    const period = anchorAt - at;
    const span = Math.max(limit, period * FEWEST_REPEATS);
    if (span <= text.length && text.slice(-span, -period) === text.slice(period - span)) return true;
  }
  return false;
}
