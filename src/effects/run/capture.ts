import { isUtf8 } from "node:buffer";
import type { Readable, Writable } from "node:stream";
import type { StoredResult } from "../operation.ts";
import { LONGEST_OUTPUT, MARGIN_CHARS } from "../stored-text.ts";
import type { CommandOutput } from "./types.ts";

const MOST_KEPT_BYTES = LONGEST_OUTPUT + MARGIN_CHARS;
/** Well over what a pipe holds. */
const MOST_BYTES_AFTER_EXIT = 4 * 1024 * 1024;

export interface Capture {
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

export function toResult({ stdout, stderr }: CommandOutput): StoredResult {
  // The ledger cuts by characters, after redacting. In latin1 these are bytes, so it has its whole margin.
  const truncated = Math.max(stdout.length, stderr.length) > LONGEST_OUTPUT || undefined;
  const encoding = !truncated && isUtf8(stdout) && isUtf8(stderr) ? undefined : "latin1";
  return { text: stdout.toString(encoding), stderr: stderr.toString(encoding), encoding, truncated };
}

export function fromResult({ text, stderr = "", encoding }: StoredResult): CommandOutput {
  return { stdout: Buffer.from(text, encoding), stderr: Buffer.from(stderr, encoding) };
}
