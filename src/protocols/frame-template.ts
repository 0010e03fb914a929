import { parseJson } from "./json.ts";
import type { ReplyEvent } from "./protocol.ts";

type TextEvent = Extract<ReplyEvent, { text: string }>;

/** Frames that carry a counter or a clock never match, so learning stops after this many tries in a row. */
const MOST_MISSES = 6;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string.
const NEEDS_PARSING = /["\\\x00-\x1f]/;

/**
 * Most frames of a stream differ from the one before only in their text. The rest of such a frame has been read
 * already, so only the text is parsed, which saves most of a reply's CPU.
 */
export class FrameTemplate {
  #type: TextEvent["type"] | undefined;
  #before = "";
  #after = "";
  #misses = 0;

  /** `event` is all that `frame` was read into. */
  learn(frame: string, event: ReplyEvent | undefined): void {
    this.#type = undefined;
    if (event === undefined || !("text" in event) || ++this.#misses > MOST_MISSES) return;
    const literal = JSON.stringify(event.text);
    const at = frame.indexOf(literal);
    // The literal must be a whole value, and stand nowhere else.
    if (at !== frame.lastIndexOf(literal) || !/": ?$/.test(frame.slice(Math.max(0, at - 3), Math.max(0, at)))) return;
    this.#type = event.type;
    this.#before = frame.slice(0, at + 1);
    this.#after = frame.slice(at + literal.length - 1);
  }

  read(frame: string): TextEvent | undefined {
    const type = this.#type;
    const end = frame.length - this.#after.length;
    if (type === undefined || end <= this.#before.length) return undefined;
    if (frame.slice(0, this.#before.length) !== this.#before || frame.slice(end) !== this.#after) return undefined;
    const inner = frame.slice(this.#before.length, end);
    const text = NEEDS_PARSING.test(inner) ? parseJson(`"${inner}"`) : inner;
    if (typeof text !== "string") return undefined;
    this.#misses = 0;
    return { type, text };
  }
}
