import { appendFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { createLogger } from "../../journal/log.ts";
import { oneLine, printableJson } from "../../journal/one-line.ts";
import { redact } from "../../journal/redact.ts";
import { messageOf } from "../../system/message-of.ts";
import { HOUR_MS } from "../../system/time.ts";

const MOST_BYTES = 1024 * 1024;
const REPEAT_AFTER_MS = HOUR_MS;

export interface Log {
  (event: string, text: string): void;
  /** For what may fail again at every look. */
  problem(what: string, error: unknown): void;
}

export function logFile(folder: string): string {
  return join(folder, "watch.log");
}

/** Writes each event to the standard output and to a file of bounded size. */
export function createLog(folder: string, json: boolean): Log {
  const file = logFile(folder);
  const logger = createLogger("watch");
  const saidAt = new Map<string, number>();

  function log(event: string, said: string): void {
    const [at, text] = [new Date().toISOString(), oneLine(redact(said), 1000)];
    const line = `${at} ${event}: ${text}`;
    if (logger.isJson) logger[event === "problem" ? "warn" : "info"](event, text);
    else console.log(json ? printableJson({ at, event, text }) : line);
    try {
      appendFileSync(file, `${line}\n`, { mode: 0o600 });
      if (statSync(file).size > MOST_BYTES) renameSync(file, `${file}.1`);
    } catch {
      // The disk may be full, and the line has been printed.
    }
  }

  function problem(what: string, error: unknown): void {
    if (performance.now() - (saidAt.get(what) ?? -Infinity) < REPEAT_AFTER_MS) return;
    saidAt.set(what, performance.now());
    log("problem", `Could not ${what}: ${messageOf(error)}`);
  }

  return Object.assign(log, { problem });
}
