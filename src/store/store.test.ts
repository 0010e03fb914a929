import { statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { migrate } from "./migrations.ts";
import { openStore, storePath } from "./store.ts";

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
