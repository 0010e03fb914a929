import { statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { migrate } from "./migrations.ts";
import { readRunNote, saveRunNote } from "./runs.ts";
import { openStore, storePath } from "./store.ts";
import { inTransaction } from "./transaction.ts";

const versions = (store) => store.selectFrom("schema_version").select("version").execute();
const addTable = (db) => db.schema.createTable("added").addColumn("id", "integer").execute();

test("the home and the database are the owner's alone", async () => {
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

test("a store of format 1 opens with all that it held", async () => {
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
  expect(contents(database)).toEqual(before);
  expect(await store.selectFrom("operations").selectAll().execute()).toEqual([]);
});

test("a store of format 2 opens with all that it held", async () => {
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
  expect(contents(database)).toEqual(before);
  expect(await store.selectFrom("held_outputs").selectAll().execute()).toEqual([]);
  expect(await store.selectFrom("track_records").selectAll().execute()).toEqual([]);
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
