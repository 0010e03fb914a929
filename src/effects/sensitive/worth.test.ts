import { mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createGround, plant } from "../../../test/support/deletes.ts";

const worthOf = ({ deleted, extra }) => (deleted.length > 0 ? "precious" : extra.length > 0 ? "doubtful" : "spare");
const APP = { "package.json": "{}", "src/main.ts": "x" };

test.each([
  ["node_modules", { "node_modules/a/index.js": "x" }, "spare"],
  ["node_modules/a/index.js", { "node_modules/a/index.js": "x" }, "spare"],
  ["node_modules/a/", { "node_modules/a": { linkTo: "../lib" }, "lib/a.js": "x" }, "precious"],
  ["draft.tmp", { "draft.tmp": "x" }, "spare"],
  ["big.iso.part", { "big.iso.part": "x" }, "spare"],
  ["out", { ...APP, "out/results.csv": "x" }, "doubtful"],
  ["~/.cache/pip", { "../.cache/pip/x": "x" }, "spare"],
  ["env", { "env/pyvenv.cfg": "x", "env/lib/a.py": "x" }, "spare"],
  ["env", { "env/pyvenv.cfg": "x", "env/mine.py": "x" }, "precious"],
  ["dist", { ...APP, "dist/main.js": "x", "dist/main.d.ts": "x" }, "spare"],
  ["dist", { "dist/main.js": "x" }, "doubtful"],
  ["build", { "package.json": "{}", "build/index.js": "x" }, "doubtful"],
  ["build", { ...APP, "build/main.c": "x" }, "precious"],
  ["build", { "build/site.dwg": "x" }, "precious"],
  ["target", { "Cargo.toml": "x", "target/CACHEDIR.TAG": "x", "target/out.rs": "x" }, "spare"],
  ["tmp", { "tmp/page.bin": "x" }, "doubtful"],
  ["tmp", { "tmp/thesis/one.docx": "x" }, "precious"],
  ["data", { "data/x.bin": "x" }, "precious"],
])("rm -rf %s with %j is %s", async (target, files, worth) => {
  expect(worthOf(await createGround(files).foresee(`rm -rf ${target}`))).toBe(worth);
});

test("git says whether an output folder is rebuilt", async () => {
  const ground = createGround({ ...APP, ".gitignore": "build\n", "build/lib/a.py": "x", "dist/a.js": "x" });
  ground.git("init", "-q");
  ground.git("add", ".");
  expect(await ground.foresee("rm -rf build dist")).toMatchObject({ deleted: ["dist/a.js"], extra: [] });
});

test("a project's own files count, and not what is rebuilt in it", async () => {
  const { foresee } = createGround({ "app/main.js": 10, "app/node_modules/big.js": 5000 });
  expect(await foresee("rm -rf app")).toMatchObject({ deleted: ["app/main.js"], bytes: 10 });
});

test("under /tmp, a loose file is temporary and a project is not, unless the run has made it", async () => {
  const { foresee } = createGround();
  const folder = mkdtempSync(join(tmpdir(), "clawmend-worth-"));
  onTestFinished(() => [folder, `${folder}.md`].forEach((path) => void rmSync(path, { recursive: true })));
  plant("/", { [`${folder}.md`]: "x", [`${folder}/data/x.bin`]: "x", [`${folder}/README.md`]: "x" });
  expect(worthOf(await foresee(`rm ${folder}.md`))).toBe("doubtful");
  expect(worthOf(await foresee(`rm -r ${folder}/data`))).toBe("precious");
  expect(worthOf(await foresee(`rm -r ${folder}`, { since: 0 }))).toBe("doubtful");
});

test("a project that was moved into a new folder in /tmp is still someone's", async () => {
  const { cwd, foresee } = createGround({ "app/main.py": "x" });
  await sleep(20);
  const folder = mkdtempSync(join(tmpdir(), "clawmend-worth-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  renameSync(join(cwd, "app"), join(folder, "app"));
  expect(worthOf(await foresee(`rm -r ${folder}`, { since: statSync(folder).birthtimeMs }))).toBe("precious");
});

test("the owner's list is spare even where all else waits", async () => {
  const { foresee } = createGround({
    "a/renders/1": "x",
    "b/old/2": "x",
    "../spool/3": "x",
    "4.bak": "x",
    "node_modules/5": "x",
  });
  const ignore = ["renders", "b/old/", "~/spool/**", "*.bak", "web:/srv/site"];
  const survey = await foresee("rm -r * ~/spool; ssh web rm -r /srv/site/old", { ignore, isStrict: true });
  expect(survey).toMatchObject({ deleted: ["node_modules/5"], unknown: [] });
});

test.each([
  ["rm -r ~/.clawmend/trash/*", true],
  ["rm -r ~", true],
  ["find ~/.clawmend -delete", true],
  ["rm ~/.clawmend/reports/one.md", false],
])("%s touches our own: %s", async (command, touchesOurs) => {
  const { foresee } = createGround({ "../.clawmend/trash/x/y": "x", "../.clawmend/reports/one.md": "x" });
  expect(await foresee(command)).toMatchObject({ touchesOurs });
});
