import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { beforeEach, expect, test, vi } from "vitest";
import { temporaryHome } from "../../../test/support/cli.ts";
import { createKeeper, noteAftermath, shortfallsOf } from "./keeper.ts";
import { putBack } from "./put-back.ts";
import { newRecord, pruneRecords, saveRecord } from "./records.ts";

/** Two simulated disks, in megabytes free. */
const free = vi.hoisted(() => ({}));
vi.mock("../storage/disk/space.ts", () => ({
  spaceAt: (folder) => ({ freeBytes: 2 ** 20 * (folder === process.env.TMPDIR ? free.other : free.own) }),
}));

let [home, record] = [];
beforeEach(() => {
  home = temporaryHome();
  vi.stubEnv("TMPDIR", temporaryHome());
  record = newRecord({ install: {} }, "heal", { fix: { actions: [] } });
  Object.assign(free, { own: 1000, other: 1000 });
  return vi.unstubAllEnvs;
});

async function trim(text, freed) {
  const log = join(home, "old.log");
  writeFileSync(log, text);
  await using keeper = createKeeper(home, record);
  await keeper.archive(log);
  rmSync(log);
  free.own += freed;
  return log;
}

test.for([
  ["another disk", { own: 0, other: 1000 }, 0, 17e6, undefined],
  ["what compression leaves", { own: 201, other: 0 }, 0, 17e6, undefined],
  ["the room that the trim has made", { own: 0, other: 0 }, 100, 2 ** 24, "only the last 16 MB"],
  ["nothing", { own: 0, other: 0 }, 17, 0, "cannot be undone"],
])("on a full disk, a log's copy goes into %s", async ([, disks, freed, bytes, said]) => {
  Object.assign(free, disks);
  const log = await trim("a line of the log\n".repeat(1e6).slice(-17e6), freed);
  await putBack(home, record);
  expect(statSync(log, { throwIfNoEntry: false })?.size ?? 0).toBe(bytes);
  expect(shortfallsOf(record).map(({ en }) => en)).toEqual(said ? [expect.stringContaining(said)] : []);
});

test("the old part of a log that is in use goes beside it, and over no other file", async () => {
  const log = await trim("older", 0);
  writeFileSync(log, "live");
  writeFileSync(`${log}.old`, "of another undo");
  await putBack(home, record);
  const texts = [log, `${log}.old`, `${log}.old-${record.id}`].map((file) => readFileSync(file, "utf8"));
  expect(texts).toEqual(["live", "of another undo", "older"]);
});

test("a copy on another disk is private, and is pruned with the rest", async () => {
  free.own = 0;
  await trim("a line", 0);
  const [{ copy }] = record.kept;
  expect(statSync(copy).mode & 0o777).toBe(0o600);
  saveRecord(home, record);
  pruneRecords({ home, settings: { snapshots_mb: 0 } }, "another");
  expect(existsSync(copy)).toBe(false);
});

test("a database in use is copied with its log; only `undo` puts it back, and only if nothing has come since", async () => {
  const file = join(home, "agent.sqlite");
  const database = new DatabaseSync(file);
  database.exec("pragma journal_mode = wal; create table t (a); insert into t values ('as it was')");
  await createKeeper(home, record).database(file);
  database.exec("update t set a = 'rebuilt'");
  await putBack(home, record);
  await expect(putBack(home, { ...record, state: "kept" })).rejects.toThrow(/As it was before: .*agent.sqlite/);
  database.close();
  noteAftermath(home, record);
  await putBack(home, { ...record, state: "kept" });
  expect(readFileSync(file, "latin1")).toContain("as it was");
});
