import { matchAt, skip } from "../system/match-at.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string.
const IN_STRING = /[^"\\\x00-\x1f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
/** A comma or an opening bracket counts once the next character shows that it belongs there. */
const TOKEN = /[\s:]+|[-+\d.eE]+|true|false|null|["}\]]|[,[{](?=\s*(?:["{[\d-]|true|false|null))|[[{](?=\s*[}\]])/y;
const SPACE = /\s*/y;
/** More undecided text than this is no JSON. */
const MOST_UNDECIDED = 512;

/** Follows an answer that is to be JSON. It may be shown for as long as no repair would have to change it. */
export class JsonFlow {
  #undecided = "";
  #depth = 0;
  #inString = false;
  /** The value has ended, or is not strict. Whatever follows waits for the end of the reply. */
  #over = false;

  get holding(): boolean {
    return this.#over || this.#undecided !== "" || this.#depth === 0;
  }

  push(piece: string): void {
    if (this.#over) return;
    const text = this.#undecided + piece;
    let at = this.#depth === 0 ? skip(SPACE, text, 0) : 0;
    while (!this.#over && at < text.length) {
      const end = this.#inString ? skip(IN_STRING, text, at) : at;
      if (end > at) {
        at = end;
        continue;
      }
      const token = this.#inString && text[at] !== '"' ? undefined : matchAt(TOKEN, text, at)?.[0];
      if (token === undefined) break;
      at += token.length;
      if (token === '"') this.#inString = !this.#inString;
      else if (token === "{" || token === "[") this.#depth++;
      else if (token === "}" || token === "]") this.#depth--;
      this.#over = this.#depth <= 0;
    }
    this.#undecided = text.slice(at);
    this.#over ||= this.#undecided.length > MOST_UNDECIDED;
  }
}
