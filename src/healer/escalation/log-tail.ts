import { statSync } from "node:fs";
import { attempt } from "../../openclaw/attempt.ts";
import { asObject, asString, parseJson } from "../../protocols/json.ts";
import type { Patient } from "../patient.ts";
import { configuredLog, logsOf, readAt } from "../storage/disk/logs.ts";
import type { Scrub } from "./secrets.ts";

const MOST_BYTES = 128_000;
const MOST_LINES = 40;
const LONGEST_LINE = 500;

export function logTail(patient: Patient, scrub: Scrub): { file: string; lines: string[] } | undefined {
  const file = logFileOf(patient);
  const text = file && lastLines(file, MOST_BYTES)?.trim();
  if (!text) return undefined;
  // Cut only after the scrub, which would not know half a secret.
  const lines = scrub(text.split("\n").map(readable).join("\n")).split("\n");
  return { file, lines: lines.slice(-MOST_LINES).map((line) => line.slice(0, LONGEST_LINE).toWellFormed()) };
}

/** The whole lines at the end of a file in UTF-8 or UTF-16. Nothing for a pipe or a device, which may never answer. */
export function lastLines(file: string, mostBytes: number): string | undefined {
  return attempt(() => {
    const stats = statSync(file);
    if (!stats.isFile()) return undefined;
    const encoding = { fffe: "utf-16le", feff: "utf-16be" }[readAt(file, 0, 2).toString("hex")] ?? "utf-8";
    const start = 2 * Math.ceil(Math.max(0, stats.size - mostBytes) / 2);
    const text = new TextDecoder(encoding).decode(readAt(file, start, stats.size - start));
    return start > 0 ? text.replace(/^[^\n]*\n?/, "") : text;
  });
}

/** OpenClaw logs one JSON object a line. */
function readable(line: string): string {
  const { time, _meta, message } = asObject(parseJson(line));
  if (typeof message !== "string") return line;
  return [asString(time), asString(asObject(_meta).logLevelName), message].filter(Boolean).join(" ");
}

/** The configured one, or else the newest. The other files are traces, which hold whole conversations. */
function logFileOf(patient: Patient): string | undefined {
  const logs = (attempt(() => logsOf(patient)) ?? []).filter(({ file, bytes }) => bytes > 0 && file.endsWith(".log"));
  const configured = configuredLog(patient);
  const chosen = logs.find(({ file }) => file === configured) ?? logs.toSorted((a, b) => b.changedAt - a.changedAt)[0];
  return chosen?.file;
}
