// Behind every npm script: installs and builds what is missing, then runs the task.
// It runs on an old Node and before any install, so it uses built-in modules only.
import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Each works on tsc's output. */
const BUILD_STEPS = ["way-back", "bundle", "page", "types"].map((name) => `scripts/${name}.mjs`);

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const windows = process.platform === "win32";
const [task, ...args] = process.argv.slice(2);
const node = findNode();
const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** The versions that OpenClaw accepts. */
function isSupported(version) {
  const [major, minor] = version.replace("v", "").split(".").map(Number);
  return (major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26;
}

function findNode() {
  if (isSupported(process.version)) return process.execPath;
  const prefix = join(root, ".node");
  const own = join(prefix, windows ? "node.exe" : "bin/node");
  if (existsSync(own)) return own;
  if (fromCondaForge("nodejs>=24.16,<25", prefix)) return own;
  fail(`clawmend needs Node 24.16 or a later 24.x, or 26.1 or newer; this is ${process.version}. See nodejs.org.`);
}

function succeeds(command, ...commandArgs) {
  const options = { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  return spawnSync(command, commandArgs, options).status === 0;
}

function fromCondaForge(name, prefix) {
  return succeeds("micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", name);
}

/** Only for root, as in a container: nobody is asked for a password. */
function fromDebian(name) {
  if (process.getuid?.() !== 0 || !succeeds("apt-get", "update", "-qq")) return false;
  return succeeds("apt-get", "install", "-y", "-qq", "--no-install-recommends", name);
}

function isOnPath(name, ...moreFolders) {
  return [...env.PATH.split(delimiter), ...moreFolders].some((folder) => existsSync(join(folder, name)));
}

function installPostgres() {
  const debian = "/usr/lib/postgresql";
  const prefix = join(root, ".postgres");
  const versions = existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, "bin")) : [];
  if (isOnPath("postgres", ...versions, join(prefix, "bin"))) return;
  if (fromCondaForge("postgresql", prefix) || fromDebian("postgresql")) return;
  fail("The tests start a PostgreSQL of their own. Install PostgreSQL's server, or micromamba, which fetches one.");
}

function installChromium() {
  if (env.CHROMIUM || ["chromium", "chromium-browser", "google-chrome"].some((name) => isOnPath(name))) return;
  if (!fromDebian("chromium")) fail("The tests need Chromium. Install it, or set CHROMIUM to its path.");
}

/** Set-up output goes to stderr, so that a task's stdout is its own. */
function prepare(command, commandArgs, cwd = root) {
  const shell = windows && command === "npm";
  const { status } = spawnSync(command, commandArgs, { cwd, env, shell, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`Failed: ${command} ${commandArgs.join(" ")}`);
}

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path).map((name) => changedAt(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...children);
}

/** `needed` is a dev dependency, which an earlier install may have left out. */
function installIn(folder, needed, ...flags) {
  const installedAt = changedAt(join(folder, "node_modules/.package-lock.json"));
  const isCurrent = installedAt >= changedAt(join(folder, "package-lock.json"));
  if (isCurrent && existsSync(join(folder, "node_modules", needed))) return;
  // The npm that runs us hands down its own flags, such as those of `npm install -g` and `npm pack --dry-run`.
  const own = ["--global=false", "--location=project", "--dry-run=false"];
  prepare("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", ...own, ...flags], folder);
}

/** No dependency has an install script, and our own `prepare` would start this file again. */
function install() {
  installIn(root, "typescript", "--ignore-scripts");
}

function build() {
  install();
  const stamp = join(root, "dist/.built");
  const inputs = ["src", "tsconfig.json", "package-lock.json", ...BUILD_STEPS];
  if (inputs.every((name) => changedAt(stamp) > changedAt(join(root, name)))) return;
  rmSync(join(root, "dist"), { recursive: true, force: true });
  prepare(node, ["node_modules/typescript/bin/tsc"]);
  for (const step of BUILD_STEPS) prepare(node, [step]);
  if (!windows) prepare("chmod", ["+x", "dist/cli/main.js"]);
  writeFileSync(stamp, "");
}

/**
 * For `npm install -g <git URL>`, npm prepares a temporary clone with a second npm, which inherits `--global`. That one
 * puts a link to the clone in place of the folder that the first is about to fill. The one bundled dependency in
 * package.json makes the first wait until now before it fills it.
 */
function undoLinkToClone() {
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const target = join(env.npm_config_global_prefix, windows ? "" : "lib", "node_modules/clawmend");
  if (!existsSync(target) || realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}

/** OpenClaw calls home, so on Linux it runs in a network namespace that has only loopback. */
function offline(command) {
  const isolated = ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  // A real root stays one, since a test gives a file to another user.
  const wrapper = [isolated, ["--map-root-user", ...isolated]].find(
    (flags) => spawnSync("unshare", [...flags, "true"]).status === 0,
  );
  return wrapper ? ["unshare", ...wrapper, ...command] : command;
}

function run([command, ...commandArgs]) {
  const child = spawn(command, commandArgs, { cwd: root, env, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code) => process.exit(code ?? 1));
}

function withOpenClaw(...command) {
  build();
  installIn(join(root, "e2e"), "openclaw");
  run(offline([node, ...command, ...args]));
}

function after(step, ...command) {
  step();
  run([node, ...command, ...args]);
}

/** With no name it runs those that take a few minutes at most. */
function bench() {
  const quick = ["cpu", "latency", "scale", "rest", "commands", "effects", "contracts", "page"];
  const onOpenClaw = ["faults", "heal"];
  const all = [...quick, "portkey", "correction", "kills", "soak", ...onOpenClaw];
  const name = args.shift();
  if (name && !all.includes(name)) fail(`Unknown benchmark "${name}". Benchmarks: ${all.join(", ")}.`);
  if (!name || ["rest", "page"].includes(name)) installPostgres();
  if (onOpenClaw.includes(name)) return withOpenClaw(`bench/${name}.ts`);
  if (name) return after(build, name === "portkey" ? "bench/portkey/cpu.ts" : `bench/${name}.ts`);
  build();
  for (const each of quick) {
    console.log(`\n## ${each}\n`);
    if (spawnSync(node, [`bench/${each}.ts`], { cwd: root, env, stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
}

const tasks = {
  build,
  prepare() {
    undoLinkToClone();
    build();
  },
  start: () => after(build, "dist/cli/main.js", "serve"),
  lint: () => after(install, "node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"),
  typecheck() {
    install();
    for (const project of [".", "src/web/page"])
      prepare(node, ["node_modules/typescript/bin/tsc", "--noEmit", "--project", project]);
  },
  test() {
    installPostgres();
    installChromium();
    withOpenClaw("node_modules/vitest/vitest.mjs", "run");
  },
  "test:release"() {
    installPostgres();
    build();
    env.CLAWMEND_RELEASE_FOLDER = mkdtempSync(join(tmpdir(), "clawmend 发布 "));
    process.on("exit", () => rmSync(env.CLAWMEND_RELEASE_FOLDER, { recursive: true, force: true }));
    prepare(node, ["e2e/release/fetch.ts"]);
    withOpenClaw("node_modules/vitest/vitest.mjs", "run", "--config", "e2e/release/vitest.config.ts");
  },
  bench,
};
(tasks[task] ?? (() => fail(`Unknown task "${task}". Tasks: ${Object.keys(tasks).join(", ")}.`)))();
