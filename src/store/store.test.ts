import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { ON_POSTGRES } from "../../test/support/postgres.ts";
import { storePath } from "./location.ts";
import { migrate } from "./migrations.ts";
import { readRunNote, readRunNotes, saveRunNote } from "./runs.ts";
import { connectToFile } from "./sqlite.ts";
import { addRelay } from "./steps/1-relay.ts";
import { addLedger } from "./steps/2-ledger.ts";
import { addOutputs } from "./steps/3-outputs.ts";
import { openStore } from "./store.ts";
import { inTransaction } from "./transaction.ts";
import { isShared, nowOf } from "./vantage.ts";

const FORMAT_3 = readFileSync(join(import.meta.dirname, "../../test/support/format-3.sql"), "utf8");
const versions = (store) => store.selectFrom("schema_version").select("version").execute();
const addTable = (db) => db.schema.createTable("added").addColumn("id", "integer").execute();

test.skipIf(ON_POSTGRES)("the home and the database are the owner's alone", async () => {
  const home = join(temporaryHome(), "new");
  await (await openStore(home)).destroy();
  expect([home, storePath(home)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("processes that start together all open a new store", async () => {
  const home = temporaryHome();
  const script = `import { openStore } from ${JSON.stringify(new URL("store.ts", import.meta.url).href)};
    await new Promise((resolve) => setTimeout(resolve, process.argv[2] - Date.now()));
    await openStore(process.argv[1], { busyMs: 20_000 });`;
  const args = ["--input-type=module", "-e", script, home, String(Date.now() + 2000)];
  await Promise.all(Array.from({ length: 6 }, () => execa(process.execPath, args)));
  await using store = await openStore(home);
  expect(await versions(store)).toHaveLength(1);
});

test("connections of one process open a new store together, and wait for each other's locks", async () => {
  const home = temporaryHome();
  const [first, second] = await Promise.all([openStore(home), openStore(home)]);
  let writing = null;
  await inTransaction(first, async () => {
    writing = saveRunNote(second, "key", "note");
    await sleep(50);
  });
  await writing;
  expect(await readRunNote(first, "key")).toBe("note");
  await Promise.all([first.destroy(), second.destroy()]);
});

test.skipIf(ON_POSTGRES)("a store of format 1 opens with all that it held", async () => {
  const home = temporaryHome();
  const TABLES = ["journal", "run_notes", "model_habits"];
  const contents = (database) => TABLES.map((table) => database.prepare(`select * from ${table}`).all());
  using database = new DatabaseSync(storePath(home));
  database.exec(`create table schema_version (version integer); insert into schema_version values (1);
    create table journal (id integer primary key, at bigint not null, part text not null, run text, model text,
      class text, action text not null, attempt integer, delay_ms integer, detail text);
    create index journal_by_run on journal (run);
    create table run_notes (key text primary key, updated_at bigint not null, note text not null);
    create table model_habits (key text primary key, updated_at bigint not null, habits text not null);
    insert into journal values (1, 1798761600000, 'relay', 'a1', '深度/r1', 'overloaded', 'retry', 1, 250, '{}');
    insert into run_notes values ('trace:a1', 1798761600000, '{"runId":"r"}');
    insert into model_habits values ('深度/r1', 1798761600000, '{"firstMs":[900]}')`);
  const before = contents(database);
  await using store = await openStore(home);
  expect(contents(database)).toMatchObject(before);
  expect(await store.selectFrom("operations").selectAll().execute()).toEqual([]);
});

test.skipIf(ON_POSTGRES)("a store of format 2 opens with all that it held", async () => {
  const home = temporaryHome();
  const TABLES = [
    "journal",
    "run_notes",
    "model_habits",
    "operations",
    "occurrences",
    "review_items",
    "sqlite_sequence",
  ];
  const contents = (database) => TABLES.map((table) => database.prepare(`select * from ${table}`).all());
  using database = new DatabaseSync(storePath(home));
  database.exec(`create table schema_version (version integer); insert into schema_version values (2);
    create table journal (id integer primary key, at bigint not null, part text not null, run text, model text,
      class text, action text not null, attempt integer, delay_ms integer, detail text);
    create table run_notes (key text primary key, updated_at bigint not null, note text not null);
    create table model_habits (key text primary key, updated_at bigint not null, habits text not null);
    create table operations (seq integer primary key, id text not null unique, scope text not null, task text not null,
      intent text not null, target text not null, payload_hash text not null, state text not null, host text not null,
      due_at bigint, detail text not null, result text);
    create table occurrences (id text primary key, job text not null, run_wanted_at bigint, wanted_for text);
    create table review_items (id integer primary key autoincrement, question text not null, subject text not null,
      evidence text not null, language text not null, status text not null, opened_at bigint not null, tell_at bigint,
      closed_at bigint, closed_by text, acted_at bigint);
    insert into journal values (1, 1, 'effects', 'o1', null, 'unknown', 'lost', 1, null, '{}');
    insert into run_notes values ('trace:a1', 1, '{}');
    insert into model_habits values ('深度/r1', 1, '{}');
    insert into operations values (1, 'o1', 's', '日报', 'POST', 'example.test', 'h', 'unknown', 'a', 5, '{}', null);
    insert into occurrences values ('c1', 'sealed', 7, '["o1"]');
    insert into review_items values (9, 'effect_unknown', 'o1', '{}', 'zh', 'open', 1, 2, null, null, null)`);
  const before = contents(database);
  await using store = await openStore(home);
  expect(contents(database)).toMatchObject(before);
  expect(await store.selectFrom("held_outputs").selectAll().execute()).toEqual([]);
  expect(await store.selectFrom("track_records").selectAll().execute()).toEqual([]);
});

test.skipIf(ON_POSTGRES)("a store of format 3 opens with all that it held", async () => {
  const home = temporaryHome();
  await using old = await connectToFile(home, {});
  await migrate(old, [addRelay, addLedger, addOutputs]);
  using database = new DatabaseSync(storePath(home));
  const schema = database.prepare("select sql from sqlite_schema where sql not null order by name").all();
  expect(schema.map(({ sql }) => `${sql};\n`).join("")).toBe(FORMAT_3);
  database.exec(`insert into journal values (1, 1, 'effects', 'o1', null, 'unknown', 'lost', 1, null, '{}');
    insert into run_notes values ('trace:a1', 1, '{}');
    insert into model_habits values ('深度/r1', 1, '{}');
    insert into operations values (1, 'o1', 's', '日报', 'POST', 'example.test', 'h', 'unknown', 'a', 5, '{}', null);
    insert into occurrences values ('c1', 'sealed', 7, '["o1"]');
    insert into review_items values (9, 'output_invalid', 'r', '{}', 'zh', 'open', 1, 2, null, null, null);
    insert into held_outputs values (9, 'r', '日报', null, '[]');
    insert into held_actions values (9, 'call', 'aim', null, '{}');
    insert into track_records values ('日报', '深度/r1', 3, 1)`);
  const tables = database
    .prepare("select name from sqlite_schema where type = 'table' and name <> 'schema_version'")
    .all();
  const contents = () => tables.map(({ name }) => database.prepare(`select * from ${name}`).all());
  const before = contents();
  await (await openStore(home)).destroy();
  expect(contents()).toMatchObject(before);
});

test("the run has the database that it says, with a clock", async () => {
  await using store = await openStore(temporaryHome());
  expect(isShared(store)).toBe(ON_POSTGRES);
  expect(Math.abs(nowOf(store) - Date.now())).toBeLessThan(60_000);
});

test("a range of keys is one of bytes", async () => {
  await using store = await openStore(temporaryHome());
  const inside = ["job:", "job:-a", "job:B", "job:a", "job:z\0", "job:}"];
  for (const key of [...inside, "Job:a", "joba", "job;", "jo b:a", "job:~"]) await saveRunNote(store, key, key);
  expect((await readRunNotes(store, "job:")).sort()).toEqual(inside);
});

test("any text and any number can be written", async () => {
  await using store = await openStore(temporaryHome());
  const texts = ["a\0b", "\x01\x01", "\x01\x02\0", "深度 🦞", "'; --", "half \ud83e"];
  const numbers = [2 ** 40, 1.5, Infinity, Number.NaN, -1, 1e30];
  const rows = texts.map((run, at) => ({ at: 2 ** 52, part: "relay", action: "retry", run, delay_ms: numbers[at] }));
  await store.insertInto("journal").values(rows).execute();
  const stored = await store.selectFrom("journal").selectAll().orderBy("id").execute();
  expect(stored.map(({ run }) => run)).toEqual(texts.map((text) => text.toWellFormed()));
  expect(stored[0]).toMatchObject({ id: 1, at: 2 ** 52, delay_ms: 2 ** 40 });
});

test("what a transaction has read holds against a lone write too", async () => {
  const home = temporaryHome();
  await using first = await openStore(home);
  await using second = await openStore(home, { busyMs: 20_000 });
  let writing = null;
  await inTransaction(first, async (db) => {
    writing = second.insertInto("journal").values({ at: 1, part: "relay", action: "retry" }).execute();
    await sleep(100);
    expect(await db.selectFrom("journal").selectAll().execute()).toEqual([]);
  });
  await writing;
});

test("a migration runs whole or not at all, and an older release refuses its result", async () => {
  const home = temporaryHome();
  await using store = await openStore(home);
  const [{ version }] = await versions(store);
  const done = Array(version).fill(() => expect.unreachable());

  await expect(migrate(store, [...done, addTable, () => Promise.reject(new Error("half way"))])).rejects.toThrow(
    "half way",
  );
  expect(await versions(store)).toEqual([{ version }]);
  await migrate(store, [...done, addTable]);
  await expect(openStore(home)).rejects.toThrow("upgrade clawmend");
});
