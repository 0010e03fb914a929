// The process of one job: `worker NAME INPUT [apart]`. It prints one reply, and finishes even if nobody reads that.

import { spawn } from "node:child_process";
import { findHome } from "../../../config/home.ts";
import type { Language } from "../../../journal/causes.ts";

const WORK = {
  status: async (home: string, { port }: { port: number }) => (await import("./status.ts")).pageStatus(home, port),
  drill: async (home: string, _: object) => (await import("./drill.ts")).drill(home),
  repair: async (home: string, { subject }: { subject: string }) => (await import("./repair.ts")).repair(home, subject),
  undo: async (home: string, input: { id: string; configFile: string; language: Language }) =>
    (await import("./repair.ts")).undoRepair(home, input),
  async restore(home: string, { id }: { id: string }) {
    const { restoreEntry } = await import("../../../effects/trash/recorded.ts");
    const { restored, unchanged, skipped } = await restoreEntry(home, id, {}, () => {});
    return { restored: restored.length, unchanged: unchanged.length, skipped: skipped.length, inTheWay: skipped[0] };
  },
};

export type Work = typeof WORK;
export type Reply = { result: unknown } | { error: string };

const [name, input = "", apart] = process.argv.slice(2) as [keyof Work, string, string?];

if (apart) {
  // `serve` is often the gateway's child, and a repair may restart the gateway. An orphan does not end with it.
  const options = { detached: true, windowsHide: true, stdio: "inherit" } as const;
  spawn(process.execPath, [import.meta.filename, name, input], options).unref();
} else {
  process.stdout.on("error", () => {});
  const reply: Reply = await WORK[name](findHome(), JSON.parse(input)).then(
    (result) => ({ result: result ?? null }),
    (error: Error) => ({ error: error.message }),
  );
  process.stdout.write(JSON.stringify(reply), () => process.exit());
}
