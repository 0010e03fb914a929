import { asObject, type JsonObject } from "../../protocols/json.ts";
import type { OfferedTool } from "../../protocols/request.ts";
import { ENVELOPE } from "../markup-dialects.ts";
import { isRecord } from "./json-reader.ts";
import { toolNamed } from "./tool-name.ts";

/** A call as the model wrote it. */
export interface WrittenCall {
  name: string;
  /** An object, or text that may hold one. */
  arguments: unknown;
}

/** `data` is JSON of another kind, such as a tool's definition. */
export type Envelopes = WrittenCall[] | "data" | "cut";

export interface EnvelopeSetting {
  tools: readonly OfferedTool[];
  unclosed: ReadonlySet<unknown>;
  /** Marks around the JSON say that it is a call, so it may take looser shapes. */
  framed: boolean;
}

/** The calls in a JSON value. Its own brackets may be missing, but not those of the arguments. */
export function callsIn(value: unknown, setting: EnvelopeSetting): Envelopes {
  if (Array.isArray(value)) {
    const items = value.map((item) => callsIn(item, setting));
    return (
      items.find((item) => typeof item === "string") ?? (items.length > 0 ? (items.flat() as WrittenCall[]) : "data")
    );
  }
  if (!isRecord(value)) return "data";
  const keys = Object.keys(value).filter((key) => !ENVELOPE.ignored.includes(key));
  const nameKey = ENVELOPE.name.find((key) => typeof value[key] === "string");
  if (nameKey === undefined) {
    const [key = ""] = keys;
    // Groq's Llama: {"function": {"name": …}, "parameters": {…}}
    const { function: named, ...beside } = value;
    if (keys.length === 2 && isRecord(named) && Object.keys(named).join() === "name") {
      return setting.unclosed.has(named) ? "cut" : callsIn({ ...beside, ...named }, { ...setting, framed: false });
    }
    if (keys.length !== 1) return "data";
    if (ENVELOPE.wrappers.includes(key)) return callsIn(value[key], setting);
    // Apertus: {"get_weather": {…}}
    return setting.framed && toolNamed(key, setting.tools) ? callOf(key, value[key], setting) : "data";
  }

  const name = String(value[nameKey]);
  const rest = keys.filter((key) => key !== nameKey);
  const [only = ""] = rest;
  if (rest.length === 1 && ENVELOPE.arguments.includes(only)) return callOf(name, value[only], setting);
  if (!setting.framed) return "data";
  if (setting.unclosed.has(value)) return "cut";
  // The arguments stand beside the name, or there are none.
  const known = asObject(asObject(toolNamed(name, setting.tools)?.parameters).properties);
  if (Object.hasOwn(known, nameKey) || !rest.every((key) => Object.hasOwn(known, key))) return "data";
  return [{ name, arguments: Object.fromEntries(Object.entries(value).filter(([key]) => Object.hasOwn(known, key))) }];
}

function callOf(name: string, given: unknown, { unclosed }: EnvelopeSetting): Envelopes {
  if (unclosed.has(given)) return "cut";
  return isSchema(asObject(given)) ? "data" : [{ name, arguments: given }];
}

function isSchema({ type, properties }: JsonObject): boolean {
  return type === "object" && isRecord(properties);
}
