import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { leaveScripts } from "../src/healer/escalation/scripts.ts";
import { readRecords } from "../src/healer/repairs/records.ts";
import { patientWith } from "./support/escalation.ts";

// The scripts and the command are real. npm, OpenClaw and the coding agent are stand-ins.

const HOSTILE_HOME = "a b'c\"$(touch x)`touch x`%OS%!a!&\n桌面";
const SOUND = `{ gateway: { mode: "remote", remote: { url: "ws://127.0.0.1:9" } } }`;
const BROKEN = SOUND.replace('", remote', '" remote');

function desktopWith(config, files = {}, language = "en") {
  const standIns = {
    "Desktop/mine": "",
    "lib/node_modules/openclaw/package.json": JSON.stringify({ name: "openclaw", version: "2026.1.2" }),
    "lib/node_modules/openclaw/openclaw.mjs": "",
    "bin/npm": '#!/bin/sh\nls ~/.clawmend/backups >~/backups-then; printf "%s\\0" "$@" >~/npm; exit 1',
    "bin/qwen": "",
    sound: SOUND,
  };
  const patient = patientWith(config, { ...standIns, ...files }, {}, { coding_agent: "qwen" }, HOSTILE_HOME);
  const { HOME } = patient.env;
  const path = (name) => join(HOME, name);
  symlinkSync(path("lib/node_modules/openclaw/openclaw.mjs"), path("bin/openclaw"));
  mkdirSync(patient.home, { mode: 0o700 });
  writeFileSync(join(patient.home, "config.yaml"), "healer: { coding_agent: qwen }");
  writeFileSync(path("diagnosis.md"), "the diagnosis");
  const [reinstall, assist] = leaveScripts(patient, path("diagnosis.md"), language, "linux");
  const click = (script) => (input, env) =>
    execa(script, { input, cwd: HOME, env: { HOME, ...env }, extendEnv: false, reject: false, all: true });
  return {
    patient,
    path,
    read: (name) => readFileSync(path(name), "utf8"),
    reinstall: click(reinstall),
    assist: click(assist),
  };
}

test("the reinstall waits for a yes, and then for the backup", async () => {
  const { path, read, reinstall } = desktopWith(SOUND);
  expect((await reinstall("")).all).toContain("Nothing was changed.");
  expect(["npm", ".clawmend/backups"].map(path).filter(existsSync)).toEqual([]);

  expect(await reinstall("y\n")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("The reinstall failed"),
  });
  expect(read("npm").split("\0").slice(0, 5)).toEqual(["install", "-g", "--prefix", path(""), "openclaw@2026.1.2"]);
  expect(read(`.clawmend/backups/${read("backups-then").trim()}/state-folder/openclaw.json`)).toBe(SOUND);
  expect(existsSync(path("x"))).toBe(false);
});

test("a reinstall that worked is followed by a heal in the script's language, despite a bad database URL", async () => {
  const { read, reinstall } = desktopWith(BROKEN, { "bin/npm": "#!/bin/sh" }, "zh");
  const { stdout } = await reinstall("是\n", { CLAWMEND_DATABASE_URL: "not a URL" });
  expect(stdout).toMatch(/OpenClaw 已重装[\s\S]*✓ .*\p{Script=Han}/u);
  expect(read(".openclaw/openclaw.json")).toBe(SOUND);
});

test("a failed backup stops it", async () => {
  const { path, reinstall } = desktopWith(SOUND);
  writeFileSync(path(".clawmend/backups"), "in the way");
  expect(await reinstall("y\n")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("The backup failed") });
  expect(existsSync(path("npm"))).toBe(false);
});

test("the coding agent opens on the diagnosis, and its verified fix is recorded", async () => {
  const agent = '#!/bin/sh\necho "$@" >~/args; cat diagnosis.md >~/seen; cp ~/sound "$OPENCLAW_CONFIG_PATH"';
  const { patient, path, read, assist } = desktopWith(BROKEN, { "bin/qwen": agent });
  expect((await assist("Added a Comma\n")).all).toContain("The fix is verified");
  expect(read("args")).toMatch(/^--prompt-interactive .* diagnosis\.md /);
  expect(read("seen")).toBe("the diagnosis");
  expect(readRecords(patient.home)).toMatchObject([{ kind: "assisted", finding: { case: "config-syntax" } }]);
  const [own] = readdirSync(path(".clawmend/cases"));
  expect(read(`.clawmend/cases/${own}`)).toContain("Added a Comma");
});

test.for([
  ["does nothing", "true"],
  ["swaps one fault for another", 'rm "$OPENCLAW_CONFIG_PATH"'],
])("an agent that %s earns no record", async ([, command]) => {
  const { patient, assist } = desktopWith(BROKEN, { "bin/qwen": `#!/bin/sh\n${command}` });
  expect(await assist("")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("none was recorded") });
  expect(readRecords(patient.home)).toEqual([]);
});
