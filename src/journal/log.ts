import { createRequire } from "node:module";
import { printableJson } from "./one-line.ts";
import { redact } from "./redact.ts";

const LEVELS = ["debug", "info", "warn", "error"] as const;
/** A reader that has stalled loses lines, and never costs a turn. */
const MOST_WAITING_BYTES = 1024 * 1024;

export type Level = (typeof LEVELS)[number];
type Fields = Record<string, string | number | undefined | null>;

export interface Logger extends Record<Level, (event: string, text: string, fields?: Fields) => void> {
  isJson: boolean;
  /** A warning that is also shown without JSON logs. */
  problem(text: string): void;
}

const ignore = (): void => {};

/** JSON lines if `CLAWMEND_LOG` names a level. Otherwise only problems are told, as text, and pino is not loaded. */
export function createLogger(name: string, write: (line: string) => void = writeOut): Logger {
  const level = process.env.CLAWMEND_LOG?.toLowerCase();
  if (!level) {
    const problem = (text: string): void => console.error(redact(text));
    return { isJson: false, debug: ignore, info: ignore, warn: ignore, error: ignore, problem };
  }
  const isKnown = LEVELS.some((known) => known === level);
  const pino: typeof import("pino") = createRequire(import.meta.url)("pino");
  const logger = pino.pino(
    {
      name,
      level: isKnown ? level : "info",
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    // pino leaves line separators and a terminal's control characters as they are.
    { write: (line) => write(`${printableJson(JSON.parse(line))}\n`) },
  );
  const at =
    (own: Level): Logger[Level] =>
    (event, text, fields = {}) => {
      if (!logger.isLevelEnabled(own)) return;
      const safe = Object.entries(fields).map(([key, value]) => [
        key,
        typeof value === "string" ? redact(value) : value,
      ]);
      logger[own]({ event, ...Object.fromEntries(safe) }, "%s", redact(text));
    };
  const problem = (text: string): void => at("warn")("problem", text);
  if (!isKnown) problem(`CLAWMEND_LOG takes one of ${LEVELS.join(", ")}. Logging at info.`);
  return { isJson: true, debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error"), problem };
}

export function writeOut(line: string): void {
  if (process.stdout.writableLength < MOST_WAITING_BYTES) process.stdout.write(line);
}
