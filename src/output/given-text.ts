// What a caller hands the library becomes text here. Nothing may pass unread, as a Promise would in the shape of `{}`.
import { types } from "node:util";
import { decodeInput } from "../config/text-file.ts";
import { UsageError } from "../config/usage-error.ts";
import { messageOf } from "../system/message-of.ts";
import { MAX_OUTPUT_BYTES } from "./contracts/reading/read.ts";

/** A string as it is, and bytes as a file's are read. Nothing for any other value. */
export function textIn(given: unknown, name: string): string | undefined {
  if (typeof given === "string") return given;
  if (types.isAnyArrayBuffer(given)) return decodeInput(new Uint8Array(given), name, MAX_OUTPUT_BYTES);
  return types.isUint8Array(given) ? decodeInput(given, name, MAX_OUTPUT_BYTES) : undefined;
}

/** No output at all is an empty one. */
export function jsonOf(output: unknown): string {
  try {
    return JSON.stringify(output, refuseWhatIsLost) ?? "";
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const [reason] = messageOf(error).split("\n");
    throw new UsageError(`The output is no JSON data (${reason}). Nothing was checked.`, { cause: error });
  }
}

function refuseWhatIsLost(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // A Buffer has become a list of numbers by now.
  const what = typeof value === "object" && types.isUint8Array(this[key]) ? "bytes; decode them" : whatIsNoData(value);
  if (!what) return value;
  const place = key === "" ? "The output" : `${JSON.stringify(key)} in the output`;
  throw new UsageError(`${place} is no JSON data, but ${what}. Nothing was checked.`);
}

function whatIsNoData(value: unknown): string | undefined {
  if (typeof value === "bigint") return "a bigint; give it as a number or a string";
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  if ("then" in value && typeof value.then === "function") return "a Promise; await it first";
  if (Symbol.asyncIterator in value) return "a stream; read it to its end first";
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return undefined;
  // An instance of the caller's own class is data, if its fields show.
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (tag === "Object" && Object.keys(value).length > 0) return undefined;
  return `an instance of ${value.constructor?.name || tag}; give its text, or plain objects and arrays`;
}
