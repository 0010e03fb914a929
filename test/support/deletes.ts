import { execFileSync, spawnSync } from "node:child_process";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { surveyOf } from "../../src/effects/sensitive/survey.ts";
import { targetsOf } from "../../src/effects/sensitive/targets/targets.ts";

const DAY_S = 86_400;

/** A value is a file's text, a number of bytes, `{ linkTo }`, or `{ daysOld }`. A name that ends in a slash is a folder. */
export function plant(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
    if (name.endsWith("/")) continue;
    if (content.linkTo) symlinkSync(content.linkTo, path);
    else
      writeFileSync(path, typeof content === "number" ? Buffer.alloc(content, "x") : content.daysOld ? name : content);
    const time = Date.now() / 1000 - content.daysOld * DAY_S;
    if (content.daysOld) utimesSync(path, time, time);
  }
}

/** What each file or link holds, by its path from the folder. */
export function contentsOf(folder, top = folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === ".git" ? [] : Object.entries(contentsOf(path, top));
    return [[relative(top, path), entry.isSymbolicLink() ? `→ ${readlinkSync(path)}` : readFileSync(path, "latin1")]];
  });
  return Object.fromEntries(entries);
}

/** A user's home with a workspace in it. `~`, `..` and `$TMPDIR` all stay inside the test's own folder. */
export function createGround(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "clawmend-guard-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [userHome, cwd, home] = [join(root, "user"), join(root, "user/work"), join(root, "user/.clawmend")];
  plant(root, { "user/work/": "", "scratch/": "" });
  plant(cwd, files);
  const env = { PATH: process.env.PATH, HOME: userHome, TMPDIR: join(root, "scratch"), LC_ALL: "C.UTF-8" };
  const name = (path) => relative(cwd, path);

  async function foresee(command, { tool = "exec", params = { command }, ground, ...surroundings } = {}) {
    const targets = targetsOf({ tool, params }, { cwd, env, ...ground }) ?? { losses: [], unknown: [] };
    const around = {
      anchors: [cwd, userHome, home],
      userHome,
      workspace: cwd,
      since: Infinity,
      ignore: [],
      isStrict: false,
    };
    const survey = await surveyOf(targets, home, { ...around, ...surroundings });
    const files = (list) => list.flatMap(({ path, stats }) => (stats.isDirectory() ? [] : name(path))).sort();
    return { ...survey, deleted: files(survey.precious), extra: files(survey.doubtful) };
  }

  return {
    root,
    cwd,
    home,
    env,
    foresee,
    git: (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd, env, stdio: "pipe" }),
    /** Runs the command with bash, but only once its targets are known to lie in the test's folder. */
    async compare(command) {
      const foreseen = await foresee(command);
      const strays = [
        ...foreseen.unknown,
        ...foreseen.roots.map(({ path }) => path).filter((path) => !path.startsWith(`${root}/`)),
      ];
      if (strays.length > 0) throw new Error(`Not run, since it may reach ${strays}`);
      const before = contentsOf(userHome);
      spawnSync("bash", ["-O", "extglob", "-c", command], { cwd, env, stdio: "ignore" });
      const after = contentsOf(userHome);
      const lost = Object.keys(before).filter((path) => before[path] !== after[path]);
      const named = (paths) => paths.map((path) => name(join(userHome, path))).sort();
      const isGone = (path) => !lstatSync(join(userHome, path), { throwIfNoEntry: false });
      return {
        ...foreseen,
        vanished: named(lost.filter(isGone)),
        changed: named(lost.filter((path) => !isGone(path))),
      };
    },
  };
}

export function isInstalled(program) {
  return !spawnSync(program, ["--version"], { stdio: "ignore" }).error;
}
