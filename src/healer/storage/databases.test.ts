import { linkSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { garble, overwrite, rows, sql } from "../../../test/support/sqlite-damage.ts";
import { createDatabase, createPatient, picture, write } from "../../../test/support/storage.ts";
import { backUpInstall } from "../install/backup.ts";
import { probeDatabases } from "./probes.ts";
import { isOpen } from "./running.ts";
import { snapshotDatabases } from "./snapshots.ts";

const gateway = vi.hoisted(() => ({ state: "not_running" }));
vi.mock("../gateway/find.ts", () => ({ findGateway: async () => gateway }));

let it = null;
beforeEach(() => {
  it = createPatient();
  gateway.state = "not_running";
});
afterEach(() => rmSync(it.userHome, { recursive: true }));

const FTS = "memory_index_chunks_fts";
const GARBLE_SEARCH = `UPDATE ${FTS}_data SET block = x'ffffffff' WHERE id > 10`;
const STALE_INDEX = `PRAGMA writable_schema = ON;
  UPDATE sqlite_schema SET sql = 'CREATE INDEX by_seq ON transcript_events (event_json)' WHERE name = 'by_seq'`;
const probe = () => probeDatabases(it.now());
const outcomes = async () => (await snapshotDatabases(it.now())).map(({ outcome }) => outcome);
const snapshots = () =>
  readdirSync(it.home, { recursive: true })
    .filter((name) => /main-.*\//.test(name))
    .sort()
    .map((name) => join(it.home, name));
const grow = (bytes) => sql(it.agent, `INSERT INTO memory_embedding_cache VALUES (zeroblob(${bytes}))`);
const content = () =>
  [
    "SELECT rowid, * FROM transcript_events NOT INDEXED",
    "SELECT * FROM inputs",
    "SELECT * FROM sqlite_sequence",
    "SELECT * FROM memory_embedding_cache",
    "SELECT name FROM sqlite_schema ORDER BY 1",
    "PRAGMA user_version",
    "PRAGMA journal_mode",
  ].map((query) => rows(it.agent, query));
const search = () => rows(it.agent, `SELECT path FROM ${FTS} WHERE ${FTS} MATCH 'tangerine'`);

test("a sound database is left untouched in every state of its log, and nothing is rebuilt or replaced", async () => {
  const copied = join(it.stateDir, "agents/copied/agent/openclaw-agent.sqlite");
  using writer = new DatabaseSync(it.agent);
  writer.exec("INSERT INTO sessions VALUES ('new')");
  for (const suffix of ["", "-wal"]) write(copied + suffix, readFileSync(it.agent + suffix));
  write(`${it.state}-wal`, "", 0o640);
  const before = picture(it.stateDir).filter(([name]) => !name.endsWith("main/agent/openclaw-agent.sqlite-shm"));
  expect(await probe()).toEqual([]);
  await expect(it.act({ do: "memory.rebuild", file: it.agent })).rejects.toThrow("is sound");
  await expect(it.act({ do: "database.restore", file: it.state })).rejects.toThrow("is sound");
  expect(picture(it.stateDir).filter(([name]) => !name.endsWith("main/agent/openclaw-agent.sqlite-shm"))).toEqual(
    before,
  );
});

test.for([
  ["garbled search data", "memory-index-damaged", (file) => sql(file, GARBLE_SEARCH)],
  ["lost search text", "memory-index-damaged", (file) => sql(file, `DELETE FROM ${FTS}_content WHERE id = 1`)],
  ["a dropped search table", "memory-index-damaged", (file) => sql(file, `DROP TABLE ${FTS}_content`)],
  ["lost search settings", "memory-index-damaged", (file) => sql(file, `DELETE FROM ${FTS}_config`)],
  ["a bad page of search data", "memory-index-damaged", (file) => garble(file, `${FTS}_data`)],
  ["a bad page of an index", "database-corrupt", (file) => garble(file, "sqlite_autoindex_transcript_events_1")],
  ["a stale index", "database-corrupt", (file) => sql(file, STALE_INDEX)],
])("%s is rebuilt with nothing lost", async ([, kind, damage]) => {
  const before = content();
  damage(it.agent);
  const [finding] = await probe();
  expect([finding.case, finding.fixes.map((fix) => fix.needsOwner)]).toEqual([kind, [undefined]]);
  await it.apply(finding.fixes[0]);
  expect([await probe(), content(), search(), statSync(it.agent).mode & 0o777]).toEqual([
    [],
    before,
    [["a.md"]],
    0o600,
  ]);
});

test("memory's own tables are emptied only in a layout that is known", async () => {
  const before = content();
  garble(it.agent, "memory_index_chunks");
  sql(it.agent, "UPDATE schema_meta SET schema_version = 24");
  expect((await probe())[0].fixes.every((fix) => fix.needsOwner)).toBe(true);
  sql(it.agent, "UPDATE schema_meta SET schema_version = 23");
  await it.apply((await probe())[0].fixes[0]);
  expect([await probe(), content(), search()]).toEqual([[], before, []]);
});

test("under a running gateway an index is rebuilt in place, and no file is replaced", async () => {
  gateway.state = "ready";
  sql(it.agent, `${GARBLE_SEARCH}; ${STALE_INDEX}`);
  const { ino } = statSync(it.agent);
  await it.apply((await probe())[0].fixes[0]);
  expect([await probe(), search(), statSync(it.agent).ino, it.kept]).toEqual([[], [["a.md"]], ino, [it.agent]]);
  garble(it.agent, "by_seq");
  expect(await probe()).toMatchObject([{ fixes: [], advice: { en: expect.stringContaining("gateway stop") } }]);
  for (const name of ["memory.rebuild", "database.restore"]) {
    await expect(it.act({ do: name, file: it.agent })).rejects.toThrow("gateway stop");
  }
});

test.runIf(process.platform === "linux")(
  "a database that is open by another path, as in a container, is in use",
  () => {
    const mounted = join(it.userHome, "openclaw-agent.sqlite");
    linkSync(it.agent, mounted);
    expect(isOpen(it.agent)).toBe(false);
    using _ = new DatabaseSync(mounted);
    expect(isOpen(it.agent)).toBe(true);
  },
);

test("a corrupt quarantine store holds nothing of the owner's, and goes even under a running gateway", async () => {
  gateway.state = "ready";
  write(join(it.stateDir, "state/openclaw-quarantine.sqlite"), "garbage".repeat(200));
  const [{ fixes }] = await probe();
  await it.apply(fixes[0]);
  expect([fixes.map((fix) => fix.needsOwner), await probe()]).toEqual([[undefined], []]);
});

test("a database that another program has open is not replaced", async () => {
  garble(it.agent, "transcript_events");
  using _holder = new DatabaseSync(it.agent);
  await expect(it.act({ do: "database.restore", file: it.agent })).rejects.toThrow("in use");
});

test.for([
  ["a bad header", (file) => overwrite(file, 0, 100)],
  ["a bad page of transcripts", (file) => garble(file, "transcript_events")],
  ["a lost end", (file) => truncateSync(file, 8192)],
  ["no bytes", (file) => truncateSync(file, 0)],
  ["rows with no parent", (file) => sql(file, "DELETE FROM sessions")],
])("a database with %s waits for the owner, and comes back from a snapshot", async ([, damage]) => {
  const before = content();
  await outcomes();
  damage(it.agent);
  write(`${it.agent}-shm`, "stale");
  await expect(it.act({ do: "memory.rebuild", file: it.agent })).rejects.toThrow();
  const [{ fixes }] = await probe();
  expect(fixes.map((fix) => fix.needsOwner.en)).toEqual([
    expect.stringMatching(/since .* conversations/),
    expect.stringContaining("All of this"),
  ]);
  await it.apply(fixes[0]);
  expect(readdirSync(dirname(it.agent)).map((name) => name.replace(/.*sqlite/, ""))).toEqual([
    "",
    "-shm.aside",
    ".aside",
  ]);
  expect([await probe(), content()]).toEqual([[], before]);
});

test("a restored state database holds no lease and no message to send again", async () => {
  await outcomes();
  overwrite(it.state, 0, 100);
  await it.apply((await probe())[0].fixes[0]);
  expect(
    rows(
      it.state,
      "SELECT * FROM cron_jobs UNION SELECT * FROM state_leases UNION SELECT * FROM delivery_queue_entries",
    ),
  ).toEqual([["job"]]);
});

test("OpenClaw's own backups are offered if they are sound and this agent's, and no other file is taken", async () => {
  const backup = (name, agentId, createdAt) => {
    const folder = join(it.userHome, "elsewhere", name);
    write(join(folder, "manifest.json"), JSON.stringify({ createdAt, database: { role: "agent", agentId: "main" } }));
    sql(it.state, `INSERT INTO backup_runs VALUES ('${folder}', 'ok')`);
    return createDatabase(join(folder, "database.sqlite"), agentId);
  };
  const [good, others, bad] = [
    backup("a", "main", "2026-01-01"),
    backup("b", "work", "2026-01-02"),
    backup("c", "main", "2026-01-03"),
  ];
  garble(bad, "transcript_events");
  overwrite(it.agent, 0, 100);
  expect((await probe())[0].fixes.map(({ actions }) => actions[0].snapshot)).toEqual([good, undefined]);
  const before = picture(dirname(it.agent)).slice(1);
  for (const snapshot of [others, bad, createDatabase(join(it.userHome, "x.sqlite"), "main")]) {
    await expect(it.act({ do: "database.restore", file: it.agent, snapshot })).rejects.toThrow("Nothing was changed");
  }
  await expect(it.act({ do: "database.restore", file: bad })).rejects.toThrow("not one of this install's");
  expect(picture(dirname(it.agent)).slice(1)).toEqual(before);
});

test("an agent's database is found where agentDir puts it", async () => {
  const file = write(join(it.userHome, "far/openclaw-agent.sqlite"), "garbage".repeat(200));
  it.configure({ env: { PLACE: "far" }, agents: { entries: { Work: { agentDir: `~/$\{PLACE}` } } } });
  expect(await probe()).toMatchObject([{ subject: file, blocksStart: true }]);
});

test("a large database is passed over while the gateway runs, unless a snapshot has found it damaged", async () => {
  grow(17_000_000);
  sql(it.agent, GARBLE_SEARCH);
  expect(await probe()).toHaveLength(1);
  gateway.state = "ready";
  expect(await probe()).toEqual([]);
  expect(await outcomes()).toEqual(["taken", "damaged"]);
  await it.apply((await probe())[0].fixes[0]);
  expect(await probe()).toEqual([]);
});

test("a snapshot has what is committed in the log, and only its owner can read it", async () => {
  using writer = new DatabaseSync(it.agent);
  writer.exec("INSERT INTO sessions VALUES ('committed'); BEGIN; INSERT INTO sessions VALUES ('open')");
  expect([await outcomes(), await outcomes()]).toEqual([
    ["taken", "taken"],
    ["unchanged", "unchanged"],
  ]);
  const [file] = snapshots();
  expect([file, dirname(file), it.home].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);
  expect(rows(file, "SELECT * FROM sessions")).toEqual([["committed"], ["s"]]);
});

test("neither a damaged database, a wiped one nor the budget costs the good snapshot", async () => {
  grow(600_000);
  await outcomes();
  const [full] = snapshots();
  garble(it.agent, "transcript_events");
  expect([await outcomes(), snapshots()]).toEqual([["unchanged", "damaged"], [full]]);
  createDatabase(it.agent, "main");
  for (let round = 0; round < 5; round++) {
    grow(1);
    await outcomes();
  }
  expect([snapshots().length, snapshots()[0]]).toEqual([4, full]);
  it.settings.snapshots_mb = 1;
  grow(600_000);
  await outcomes();
  const kept = snapshots();
  expect(kept.reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(2 ** 20);
  grow(600_000);
  expect([await outcomes(), snapshots()]).toEqual([["unchanged", "over_budget"], kept]);
});

test("a backup takes a broken config with its includes, the credentials, and even a corrupt database", async () => {
  write(it.configFile, '{ models: { $include: "../models.json5" } broken');
  const files = [
    write(join(it.userHome, "models.json5"), "{}", 0o644),
    write(join(it.stateDir, "credentials/a/b.json"), "key"),
  ];
  overwrite(it.state, 0, 100);
  const folder = await backUpInstall(it.now());
  const copies = new Map(
    Object.entries(JSON.parse(readFileSync(join(folder, "manifest.json"))).files).map(([name, file]) => [
      file,
      join(folder, name),
    ]),
  );
  for (const file of [...files, it.configFile, it.state])
    expect(readFileSync(copies.get(file))).toEqual(readFileSync(file));
  expect(picture(folder).filter(([, mode]) => mode & 0o077)).toEqual([]);
  expect(rows(copies.get(it.agent), "SELECT event_json FROM transcript_events")).toEqual([["ping"], ["pong"]]);
});
