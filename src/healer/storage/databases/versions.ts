import { manifestAt } from "../../../openclaw/package.ts";
import { asObject } from "../../../protocols/json.ts";
import type { Patient } from "../../patient.ts";
import type { Database } from "../layout.ts";

/** The newest layout that the installed OpenClaw can open. */
export function newestVersion({ openclaw }: Patient, { role }: Database): number {
  const { agent, state } = asObject(asObject(openclaw && manifestAt(openclaw.root).openclaw).schemaVersions);
  const version = role === "agent" ? agent : state;
  return typeof version === "number" ? version : Number.POSITIVE_INFINITY;
}
