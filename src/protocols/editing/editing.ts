import { randomInt } from "node:crypto";
import { asString, type JsonObject, parseExactJson } from "../json.ts";
import type { Call } from "../reply.ts";

/** What a part of a reply is to say, in place of what the provider wrote there. */
export interface Change {
  text: string;
  /** Taken out of the text. A protocol whose reasoning is signed or stored by the provider drops it. */
  reasoning: string;
  /** The model is still thinking, so the client needs a sign of life even if there is no text. */
  thinking?: boolean;
  /** Absent if the provider's calls stay as they are. Otherwise the part holds all of them, and the reply's end. */
  calls?: readonly Call[];
}

export interface StreamEditor {
  /** Notes a frame that the client has had as it was. */
  passed(frame: JsonObject): void;
  /** Rewrites the stream's next frames, which it may change in place. */
  edit(frames: JsonObject[], change: Change): JsonObject[];
}

/** How one protocol's replies are rewritten. Whatever is neither text nor a call for the client stays. */
export interface Editing {
  createStreamEditor(): StreamEditor;
  editDocument(document: JsonObject, change: Change): void;
  /** A finished reply that says nothing. */
  blankDocument(model: string): JsonObject;
  blankStream(model: string): JsonObject[];
}

/** Where a piece of the text stands. */
export type Slot = [holder: JsonObject, key: string];

/** Puts `text` in the slots. What it shares with their text at its start and end stays where it was, beside its citations. */
export function spreadText(slots: readonly Slot[], text: string): void {
  const old = slots.map(([holder, key]) => asString(holder[key])).join("");
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (tail > 0 && /[\uDC00-\uDFFF]/.test(text.at(-tail) ?? "")) tail--;

  let [oldEnd, start] = [0, 0];
  for (const [position, [holder, key]] of slots.entries()) {
    oldEnd += asString(holder[key]).length;
    const staysPut = oldEnd <= head && position < slots.length - 1;
    const end = staysPut ? oldEnd : text.length - Math.min(tail, old.length - oldEnd);
    holder[key] = text.slice(start, end);
    start = end;
  }
}

/**
 * For each of the provider's calls, the call that takes its place and inherits its signature and other fields, if
 * any does. `added` are the rest.
 */
export function pairCalls(
  written: readonly { id?: unknown; name?: unknown }[],
  calls: readonly Call[],
): { successors: (Call | undefined)[]; added: Call[] } {
  const added = [...calls];
  const claim = (fits: (call: Call) => boolean): Call | undefined => {
    const at = added.findIndex(fits);
    return at < 0 ? undefined : added.splice(at, 1)[0];
  };
  const successors = written
    .map(({ id }) => claim((call) => call.id === id))
    .map((found, at) => found ?? claim((call) => !written[at]?.id || call.name === written[at].name));
  return { successors, added };
}

/** For the protocols that carry arguments as an object. */
export function argumentsOf({ argumentsText }: Call): unknown {
  return argumentsText.trim() === "" ? {} : (parseExactJson(argumentsText) ?? argumentsText);
}

const ALPHANUMERICS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Without a prefix it is a call's id: Mistral takes back nine alphanumerics and nothing else, and all others take that. */
export function newId(prefix = ""): string {
  const length = prefix ? 24 : 9;
  return prefix + Array.from({ length }, () => ALPHANUMERICS[randomInt(ALPHANUMERICS.length)]).join("");
}

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}
