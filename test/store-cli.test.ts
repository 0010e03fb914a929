import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { startEffectsRig } from "../src/drill/effects/rig.ts";
import { inOrder } from "../src/drill/provider.ts";
import { startRig } from "../src/drill/rig.ts";
import { redact } from "../src/journal/redact.ts";
import { databaseAt, rememberWithoutPassword, storePath, urlPath } from "../src/store/location.ts";
import { rememberChosenDatabase } from "../src/store/one-ledger.ts";
import { openStore } from "../src/store/store.ts";
import { isShared } from "../src/store/vantage.ts";
import { clawmend, temporaryHome } from "./support/cli.ts";
import { PASSWORD, query, sharedDatabase } from "./support/postgres.ts";
import { lineTo } from "./support/postgres-line.ts";

const on = (url) => ({ CLAWMEND_DATABASE_URL: url });
const runsIn = (home) => (existsSync(join(home, "runs")) ? readFileSync(join(home, "runs"), "utf8").length : 0);
const runOnce = (home, env) =>
  clawmend(home, ["run", "--key", "a", "--", "/bin/sh", "-c", 'printf x >> "$HOME/runs"'], env);

afterEach(() => vi.unstubAllEnvs());

test("a key runs once: before a move, through one that is killed, and after it", async () => {
  const [home, url] = [temporaryHome(), await sharedDatabase()];
  await using line = await lineTo(url);
  const env = on(line.url);
  await runOnce(home);
  expect(await runOnce(home, env)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("clawmend store move"),
  });

  const killed = clawmend(home, ["store", "move"], env);
  line.onSend = (text) => void (text.includes('insert into "journal" ') && killed.kill("SIGKILL"));
  expect((await killed).signal).toBe("SIGKILL");
  line.onSend = () => undefined;
  expect((await runOnce(home)).exitCode).toBe(0);

  const moved = await clawmend(home, ["store", "move", "--json"], env);
  expect(JSON.parse(moved.stdout)).toMatchObject({ outcome: "moved", rows: { operations: 1 } });
  expect(statSync(urlPath(home)).mode & 0o777).toBe(0o600);
  expect((await runOnce(home)).exitCode).toBe(0);
  const status = await clawmend(home, ["store", "status", "--json"]);
  expect(JSON.parse(status.stdout)).toMatchObject({ kind: "postgresql", ok: true, rows: { operations: 1 } });
  expect(moved.all + status.all).not.toContain(PASSWORD);

  expect((await runOnce(home, on(await sharedDatabase()))).stderr).toContain("does not have this home's ledger");
  rmSync(urlPath(home));
  expect((await runOnce(home)).stderr).toContain("has moved to postgres://");
  expect(runsIn(home)).toBe(1);
});

test("a key that ran with the variable does not run again without it", async () => {
  const [home, url] = [temporaryHome(), await sharedDatabase()];
  expect((await runOnce(home, on(url))).exitCode).toBe(0);
  expect(readFileSync(urlPath(home), "utf8")).not.toContain(PASSWORD);
  expect((await runOnce(home)).stderr).toContain("To save the password");
  await clawmend(home, ["store", "move"], on(url));
  expect((await runOnce(home)).exitCode).toBe(0);
  expect([runsIn(home), existsSync(storePath(home))]).toEqual([1, false]);
});

test("a wrong password and a malformed URL are told without the password", async () => {
  const home = temporaryHome();
  const wrong = await clawmend(home, ["store", "status"], on((await sharedDatabase()).replace(PASSWORD, "s3cr3t")));
  const malformed = await clawmend(home, ["log"], on("postgres://me:s3cr3t/x@127.0.0.1/db"));
  expect([wrong.exitCode, malformed.exitCode]).toEqual([1, 2]);
  expect(wrong.all).toContain("password authentication failed");
  expect(wrong.all + malformed.all).not.toContain("s3cr3t");
});

test.each([
  "mysql://me:s3cr3t@db/x",
  "host=db password=s3cr3t",
  "postgres:me:s3cr3t@db",
  "postgres://me:s3cr3t@db:port/x",
  "postgres://me:12/s3cr3t@db/x",
  "postgres://me:12#s3cr3t@db/x",
  "postgres://me:12?s3cr3t@db/x",
  "postgres://me:12?a=s3cr3t@db/x",
])("%s is malformed", (url) => {
  expect(() => databaseAt(url, "It")).toThrow(/^It is not a PostgreSQL URL(?!.*s3cr3t)/);
});

test.each([
  ["postgres://me:s3cr3t@db:5433/x?sslmode=verify-full", "postgres://me@db:5433/x?sslmode=verify-full"],
  ["postgresql://me:a@s3cr3t@[::1]/x", "postgresql://me@[::1]/x"],
  ["postgres://me:s3cr3t@/x?host=/run/postgresql", "postgres://me@/x?host=/run/postgresql"],
  ["postgres://db/x?password=s3cr3t&user=me", "postgres://db/x?user=me"],
  ["postgres://db/x?user=me@corp&password=s3cr3t", "postgres://db/x?user=me@corp"],
])("the password in %s is not shown, saved unasked or logged", (url, saved) => {
  const [home, database] = [temporaryHome(), databaseAt(url, "It")];
  rememberWithoutPassword(home, database);
  expect(readFileSync(urlPath(home), "utf8").trim()).toBe(saved);
  expect(database.name + redact(url)).not.toContain("s3cr3t");
});

test("setup remembers the variable's database, unless that would leave a ledger behind", async () => {
  const [fresh, used, url] = [temporaryHome(), temporaryHome(), await sharedDatabase()];
  await runOnce(used);
  vi.stubEnv("CLAWMEND_DATABASE_URL", url);
  await rememberChosenDatabase(fresh);
  await expect(rememberChosenDatabase(used)).rejects.toThrow("clawmend store move");
  vi.unstubAllEnvs();
  await using remembered = await openStore(fresh);
  await using unchanged = await openStore(used);
  expect([isShared(remembered), isShared(unchanged)]).toEqual([true, false]);
});

test("a drill's rigs keep out of the shared database", async () => {
  const url = await sharedDatabase();
  vi.stubEnv("CLAWMEND_DATABASE_URL", url);
  await using _relay = await startRig(inOrder({ text: "OK" }));
  await using _ledger = await startEffectsRig({ treatments: [] });
  expect(await query(url, "select 1 from pg_tables where schemaname = current_schema()")).toEqual([]);
});
