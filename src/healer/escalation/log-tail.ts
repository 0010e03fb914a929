import { attempt } from "../../openclaw/attempt.ts";
import { asObject, asString, parseJson } from "../../protocols/json.ts";
import { readTail } from "../../system/tail.ts";
import type { Patient } from "../patient.ts";
import { configuredLog, logsOf } from "../storage/disk/logs.ts";
import type { Scrub } from "./secrets.ts";

const MOST_BYTES = 128_000;
const MOST_LINES = 40;
const LONGEST_LINE = 500;

export function logTail(patient: Patient, scrub: Scrub): { file: string; lines: string[] } | undefined {
  const file = logFileOf(patient);
  const text = file && readTail(file, MOST_BYTES).trim();
  if (!text) return undefined;
  // Cut only after the scrub, which would not know half a secret.
  const lines = scrub(text.split("\n").map(readable).join("\n")).split("\n");
  return { file, lines: lines.slice(-MOST_LINES).map((line) => line.slice(0, LONGEST_LINE).toWellFormed()) };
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
