import { LRUCache } from "lru-cache";
import { type JsonObject, parseJson } from "./json.ts";
import type { Emit, ReplyEvent } from "./protocol.ts";
import { Shortcut } from "./shortcut.ts";

const LONGEST_FRAME = 2048;
/** The runaway check looks at the text between events, so one event must not grow long enough to hide a loop. */
const LONGEST_RUN = 512;

const PLAIN = String.raw`[^"\\\x00-\x1f]*`;
/** Each escape takes room on the matcher's stack. A string with more is left to `JSON.parse`. */
const IN_STRING = String.raw`${PLAIN}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN}){0,512}`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?`;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
/** In valid JSON: a member whose value is a string or a number, any other string, or a bracket. */
const TOKEN = new RegExp(String.raw`"(\w+)": ?(${STRING}|-?\d[\d.eE+-]*)|${STRING}|[[\]{}]`, "g");
const CARRIES_TEXT = /content|text|reasoning|thinking|summary|delta|arguments|json/;

/** A provider's frames have one form in all its replies, so each pattern is compiled once. */
const PATTERNS = new LRUCache<string, RegExp>({ max: 64, memoMethod: (source) => new RegExp(source, "y") });

/**
 * Most frames of a stream differ from the one before only in their text, and in fields that the protocol does not
 * read: ids, clocks, counters and padding. A run of such frames is matched, not parsed, and gives one event.
 */
export class FrameTemplate {
  #learned: { pattern: RegExp; event: ReplyEvent } | undefined;
  #fieldsRead: Set<string | symbol> | undefined;
  readonly #shortcut = new Shortcut();

  /** Returns the frame for the protocol to read. What was learned ends here, as the frame may change what others mean. */
  watch(frame: JsonObject): JsonObject {
    this.#learned = this.#fieldsRead = undefined;
    if (!this.#shortcut.isWorthTrying()) return frame;
    const fieldsRead = new Set<string | symbol>();
    this.#fieldsRead = fieldsRead;
    return new Proxy(frame, { get: (target, field) => fieldsRead.add(field) && target[field as string] });
  }

  /** `whole` is the watched frame as it came, `data` its JSON, and `event` all that it was read into. */
  learn(whole: string, data: string, event: ReplyEvent): void {
    const text = pieceOf(event);
    if (!this.#fieldsRead || !text || whole.length > LONGEST_FRAME) return;
    this.#shortcut.missed();
    const at = whole.lastIndexOf(data);
    const json = at < 0 ? undefined : patternOf(data, text, this.#fieldsRead);
    if (json === undefined) return;
    const before = literal(whole.slice(0, at)).replace(/^id:.*/gm, String.raw`id:[^\r\n]*`);
    this.#learned = { pattern: PATTERNS.memo(before + json + literal(whole.slice(at + data.length))), event };
  }

  /** Reads the frames from `start` on that fit the template, and returns where they end. */
  read(frames: string, start: number, emit: Emit): number {
    if (!this.#learned) return start;
    const { pattern, event } = this.#learned;
    let [end, run] = [start, ""];
    pattern.lastIndex = start;
    while (end < frames.length && run.length < LONGEST_RUN) {
      const match = pattern.exec(frames);
      if (match === null) break;
      run += match[1];
      end = pattern.lastIndex;
    }
    if (end === start) return start;
    this.#shortcut.worked();
    const text: string = run.includes("\\") ? JSON.parse(`"${run}"`) : run;
    if (event.type === "tool-call") emit({ type: event.type, slot: event.slot, argumentsText: text });
    else emit({ type: event.type as "text" | "reasoning", text });
    return end;
  }
}

/** The text of an event that does nothing but add to what came before. */
function pieceOf(event: ReplyEvent): string | undefined {
  if (event.type !== "tool-call") return "text" in event ? event.text : undefined;
  return event.name || event.whole || typeof event.slot === "object" ? undefined : event.argumentsText;
}

/** Matches valid JSON that is like `data`, and captures what stands in place of `text`. */
function patternOf(data: string, text: string, fieldsRead: ReadonlySet<unknown>): string | undefined {
  let [source, copied, depth, hasText] = ["", 0, 0, false];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(data); match; match = TOKEN.exec(data)) {
    const [token, field, value] = match;
    if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") depth--;
    if (field === undefined || value === undefined) continue;
    let varying: string;
    if (depth === 1 && !fieldsRead.has(field)) {
      varying = value.startsWith('"') ? `"${IN_STRING}"` : NUMBER;
    } else if (CARRIES_TEXT.test(field) && parseJson(value) === text) {
      // OpenRouter and vLLM give reasoning twice.
      varying = hasText ? String.raw`"\1"` : `"(?!")(${IN_STRING})"`;
      hasText = true;
    } else {
      continue;
    }
    source += literal(data.slice(copied, TOKEN.lastIndex - value.length)) + varying;
    copied = TOKEN.lastIndex;
  }
  return hasText ? source + literal(data.slice(copied)) : undefined;
}

function literal(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}
