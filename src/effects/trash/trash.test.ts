import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, statfsSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { clawmend } from "../../../test/support/cli.ts";
import { contentsOf, createGround, plant } from "../../../test/support/deletes.ts";
import { log } from "../../cli/log.ts";
import { emptyTrash, listTrash, restoreTrash } from "../../cli/trash.ts";
import { findSlot, listSlots, MANIFEST, readEntry } from "./entry.ts";
import { keep } from "./keep.ts";
import { pruneTrash, UNFINISHED } from "./prune.ts";
import { restore } from "./restore.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, statfsSync: vi.fn(fs.statfsSync) };
});

const DAY_MS = 86_400_000;
const FILES = {
  "p/run.sh": { daysOld: 3 },
  "p/文档/a b.md": "text",
  "p/empty/": "",
  "p/link": { linkTo: "../nowhere" },
};
afterEach(() => vi.useRealTimers().unstubAllEnvs());

function start(files = FILES) {
  const ground = createGround(files);
  async function put(target, { isExtra = false, ...limits } = {}) {
    const { precious } = await ground.foresee(`rm -r ${target}`);
    const lists = isExtra ? { needed: [], extra: precious } : { needed: precious, extra: [] };
    const { id } = await keep(ground.home, {
      cause: "delete",
      task: "t",
      call: target,
      roomBytes: Infinity,
      deadline: Infinity,
      ...lists,
      ...limits,
    });
    return findSlot(ground.home, id);
  }
  return { ...ground, put, calls: () => listSlots(ground.home).map((slot) => readEntry(slot).call) };
}

test("links, modes and times come back, from a folder that only the owner can open", async () => {
  const { cwd, home, put } = start();
  chmodSync(join(cwd, "p/run.sh"), 0o751);
  chmodSync(join(cwd, "p/empty"), 0o510);
  utimesSync(join(cwd, "p"), 1000, 1000);
  const facts = () =>
    ["p", ...Object.keys(FILES)]
      .map((name) => lstatSync(join(cwd, name)))
      .map(({ mode, mtimeMs }) => [mode, Math.round(mtimeMs / 1000)]);
  const before = [contentsOf(cwd), facts()];
  const slot = await put("p");
  rmSync(join(cwd, "p"), { recursive: true });
  expect(restore(slot).skipped).toEqual([]);
  expect([contentsOf(cwd), facts()]).toEqual(before);
  expect([join(home, "trash"), slot.folder].map((path) => lstatSync(path).mode & 0o777)).toEqual([0o700, 0o700]);
});

test("a restore replaces nothing, and goes through no link that has taken a folder's place", async () => {
  const { cwd, put } = start();
  const slot = await put("p");
  rmSync(join(cwd, "p/文档"), { recursive: true });
  plant(cwd, { "p/run.sh": "newer", "p/文档": { linkTo: "empty" } });
  const before = contentsOf(cwd);
  expect(restore(slot)).toMatchObject({ restored: [], skipped: { length: 3 } });
  expect(contentsOf(cwd)).toEqual(before);
});

test("a full trash drops extras, then old deletes, and never today's", async () => {
  const { put, calls } = start({ a: 50_000, b: 50_000, c: 50_000, d: 50_000, e: 50_000 });
  const roomBytes = 120_000;
  await put("a", { roomBytes });
  await put("b", { roomBytes, isExtra: true });
  await put("c", { roomBytes });
  await expect(put("d", { roomBytes })).rejects.toThrow("full");
  vi.setSystemTime(Date.now() + 2 * DAY_MS);
  await expect(put("d", { roomBytes, isExtra: true })).rejects.toThrow("full");
  await put("e", { roomBytes });
  expect(calls()).toEqual(["c", "e"]);
});

test("an old delete makes room before what was overwritten today", async () => {
  const { put, calls } = start({ a: 50_000, b: 50_000, c: 50_000 });
  await put("a");
  vi.setSystemTime(Date.now() + 2 * DAY_MS);
  await put("b", { isExtra: true });
  await put("c", { roomBytes: 120_000 });
  expect(calls().sort()).toEqual(["b", "c"]);
});

test("no copy takes the last of the disk", async () => {
  const { put, calls } = start({ a: "a" });
  const leave = (mb) => statfsSync.mockReturnValueOnce({ blocks: 1000, bsize: 2 ** 20, bavail: mb });
  leave(100);
  await expect(put("a", { isExtra: true })).rejects.toThrow("nearly full");
  leave(10);
  await expect(put("a")).rejects.toThrow("nearly full");
  leave(100);
  await put("a");
  expect(calls()).toEqual(["a"]);
});

test("pruning takes old entries and what a crash has left; a copy that fails leaves no entry", async () => {
  const { home, put, calls } = start({ a: "a", b: "b" });
  await put("a");
  await expect(put("b", { deadline: 0 })).rejects.toThrow("too long");
  plant(home, { [`trash/${UNFINISHED}x/file`]: "x" });
  vi.setSystemTime(Date.now() + 31 * DAY_MS);
  await put("b");
  await pruneTrash(home, 30 * DAY_MS, Infinity);
  expect([calls(), readdirSync(join(home, "trash")).length]).toEqual([["b"], 1]);
});

test("an entry of a later format is named as such", async () => {
  const slot = await start().put("p");
  writeFileSync(join(slot.folder, MANIFEST), '{"version":2}');
  expect(() => restore(slot)).toThrow("upgrade clawmend");
});

test("the commands", async () => {
  const { cwd, home, put } = start();
  const { id } = await put("p");
  plant(cwd, { "p/run.sh": "newer" });
  const inTheWay = await clawmend(home, ["trash", "restore", id]);
  expect(inTheWay).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("--to DIR") });

  using printed = vi.spyOn(console, "log").mockImplementation(() => {});
  vi.stubEnv("CLAWMEND_HOME", home);
  listTrash({ json: true, limit: 9 });
  expect(JSON.parse(printed.mock.lastCall[0])).toMatchObject([{ id, paths: [join(cwd, "p")], count: 3 }]);
  await restoreTrash(id, [join(cwd, "p/run.sh")], { to: join(cwd, "out") });
  expect(contentsOf(join(cwd, "out"))).toEqual({ "run.sh": "p/run.sh" });
  const { folder } = findSlot(home, id);
  await emptyTrash([], {});
  expect(existsSync(folder)).toBe(false);
  await log({ limit: 1 });
  expect(printed.mock.lastCall[0]).toMatch(/guard .*action=discard/);
  vi.stubEnv("OPENCLAW_SHELL", "exec");
  await expect(emptyTrash([], {})).rejects.toThrow("Only the owner");
});
