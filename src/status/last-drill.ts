import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ensureHome } from "../config/home.ts";
import type { DrillResult } from "../drill/result.ts";
import { redact } from "../journal/redact.ts";
import { attempt } from "../openclaw/attempt.ts";
import { isAlive, type ProcessId, thisProcess } from "../system/processes.ts";
import { writeWhole } from "../system/write-whole.ts";
import type { DrillState } from "../web/contract.ts";

type Stored = DrillState & { process?: ProcessId };

/** A home that cannot be written costs only the record. */
export async function recordDrill(home: string, drill: () => Promise<DrillResult[]>): Promise<DrillResult[]> {
  const startedAt = Date.now();
  function save(stored: Stored): void {
    attempt(() => {
      ensureHome(home);
      writeWhole(fileOf(home), JSON.stringify({ ...stored, startedAt }), { mode: 0o600 });
    });
  }
  save({ state: "running", results: [], process: thisProcess() });
  try {
    const results = await drill();
    save({ state: results.every(({ passed }) => passed) ? "passed" : "failed", results });
    return results;
  } catch (error) {
    save({ state: "failed", results: [], problem: redact((error as Error).message) });
    throw error;
  }
}

export function readLastDrill(home: string): DrillState {
  const stored = attempt((): Stored => JSON.parse(readFileSync(fileOf(home), "utf8")));
  if (!Array.isArray(stored?.results)) return { state: "never", results: [] };
  const { process, ...drill } = stored;
  return process && !isAlive(process) ? { ...drill, state: "failed", problem: "it was interrupted" } : drill;
}

function fileOf(home: string): string {
  return join(home, "last-drill.json");
}
