import { isAscii, isUtf8 } from "node:buffer";
import type { Readable, Writable } from "node:stream";
import { redactWith } from "../../journal/redact.ts";
import type { StoredResult } from "../operation.ts";
import { LONGEST_OUTPUT, MARGIN_CHARS } from "../stored-text.ts";
import type { CommandOutput } from "./types.ts";

const MOST_KEPT_BYTES = LONGEST_OUTPUT + MARGIN_CHARS;
/** Well over what a pipe holds. */
const MOST_BYTES_AFTER_EXIT = 4 * 1024 * 1024;

export interface Capture {
  closed: Promise<void>;
  /** The command has ended, so what is left in its pipe must be taken even if our own reader is slow. */
  hurry(): void;
  /** Stops reading, and gives the start of what was read. */
  end(): Buffer;
}

/** Passes a stream on at its reader's pace. A reader that has gone does not stop the command in mid-write. */
export function capture(source: Readable, sink: Writable | undefined): Capture {
  const chunks: Buffer[] = [];
  let size = 0;
  let slack = 0;
  let isOpen = true;

  source.on("data", (chunk: Buffer) => {
    if (size < MOST_KEPT_BYTES) chunks.push(chunk);
    size += chunk.length;
    if (!sink || !isOpen) return;
    const hasRoom = sink.write(chunk, (error) => {
      if (error) isOpen = false;
      source.resume();
    });
    if (!hasRoom && sink.writableLength > slack) source.pause();
  });

  return {
    closed: new Promise((resolve) => source.once("close", resolve)),
    hurry() {
      slack = MOST_BYTES_AFTER_EXIT;
      source.resume();
    },
    end() {
      source.destroy();
      return Buffer.concat(chunks, Math.min(size, MOST_KEPT_BYTES));
    },
  };
}

/** Redacted here, since the ledger knows neither the command's own variables nor what its bytes spell. */
export function toResult({ stdout, stderr }: CommandOutput, env: NodeJS.ProcessEnv = {}): StoredResult {
  const truncated = Math.max(stdout.length, stderr.length) > LONGEST_OUTPUT || undefined;
  // In latin1 a character is a byte, so any output survives and the cut is exact.
  const encoding = !truncated && isUtf8(stdout) && isUtf8(stderr) ? undefined : "latin1";
  const keep = (bytes: Buffer): string =>
    encoding
      ? redactBytes(bytes, env).toString(encoding, 0, truncated && LONGEST_OUTPUT)
      : redactWith(env, bytes.toString());
  return { text: keep(stdout), stderr: keep(stderr), encoding, truncated };
}

function redactBytes(bytes: Buffer, env: NodeJS.ProcessEnv): Buffer {
  const exact = Buffer.from(redactWith(env, bytes.toString("latin1")), "latin1");
  if (isAscii(exact)) return exact;
  // A secret such as a Chinese password shows only in UTF-8. To hide it costs the bytes that are not UTF-8.
  const text = exact.toString();
  const redacted = redactWith(env, text);
  return redacted === text ? exact : Buffer.from(redacted);
}

export function fromResult({ text, stderr = "", encoding }: StoredResult): CommandOutput {
  return { stdout: Buffer.from(text, encoding), stderr: Buffer.from(stderr, encoding) };
}
