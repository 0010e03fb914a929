import { execFileSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  linkSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createPatient, picture, write } from "../../../test/support/storage.ts";
import { probeDisk, probePermissions } from "./probes.ts";

vi.mock("../gateway/find.ts", () => ({ findGateway: async () => ({ state: "not_running" }) }));

let it = null;
beforeEach(() => {
  it = createPatient();
});
afterEach(() => {
  execFileSync("chmod", ["-R", "u+rwX", it.userHome]);
  rmSync(it.userHome, { recursive: true });
});

const modeOf = (path) => statSync(path).mode & 0o777;
const inState = (path) => join(it.stateDir, path);
const permissions = () => probePermissions(it.now());
const logFindings = async () => (await probeDisk(it.now())).filter((finding) => finding.case === "logs-large");
const lines = (count) =>
  Array.from({ length: count }, (_, at) => `{"line":${at},"pad":"${"x".repeat(80)}"}\n`).join("");

test("closed folders and what they hide are opened to the owner alone, in one fix", async () => {
  const include = write(inState("parts/models.json5"), "{}");
  const secret = write(inState("credentials/a/key.json"), "{}");
  const soul = write(inState("workspace/SOUL.md"), "", 0o444);
  it.configure({ models: { $include: "parts/models.json5" } });
  expect(await permissions()).toEqual([]);
  const modes = [
    [it.agent, 0o440, 0o640],
    [include, 0, 0o600],
    [secret, 0o004, 0o604],
    [dirname(secret), 0, 0o700],
    [dirname(it.agent), 0o050, 0o750],
    [soul, 0o444, 0o444],
    [it.stateDir, 0, 0o700],
  ];
  for (const [path, closed] of modes) chmodSync(path, closed);
  const [finding, ...others] = await permissions();
  expect([finding.subject, finding.blocksStart, others]).toEqual([it.stateDir, true, []]);
  await it.apply(finding.fixes[0]);
  expect([await permissions(), modes.map(([path]) => modeOf(path)), it.kept.length]).toEqual([
    [],
    modes.map((row) => row[2]),
    6,
  ]);
});

test("nothing is changed outside the install, or through a link", async () => {
  const outside = write(join(it.userHome, "it's/key.json"), "{}", 0o200);
  const other = write(join(it.userHome, "other.json"), "{}", 0o200);
  symlinkSync(dirname(outside), inState("credentials"));
  for (const file of [inState("credentials/key.json"), other, inState("../other.json"), it.userHome]) {
    await expect(it.act({ do: "file.allow", file })).rejects.toThrow("not one of this install's own");
  }
  await it.act({ do: "file.allow", file: it.stateDir });
  const [{ fixes, advice }] = await permissions();
  expect([fixes, modeOf(outside)]).toEqual([[], 0o200]);
  execFileSync("sh", ["-c", advice.en.slice(advice.en.indexOf("chmod"))]);
  expect(await permissions()).toEqual([]);
});

test.each([
  ["a variable", () => Object.assign(it.env, { OPENCLAW_NIX_MODE: "1" })],
  ["OpenClaw's .env", () => write(inState(".env"), "OPENCLAW_CONFIG_READONLY=1\n")],
])("a config that %s makes read-only stays so", async (_, makeReadOnly) => {
  chmodSync(it.configFile, 0o400);
  expect(await permissions()).toMatchObject([{ isWarning: true, fixes: [] }]);
  makeReadOnly();
  chmodSync(it.configFile, 0);
  await it.apply((await permissions())[0].fixes[0]);
  expect([modeOf(it.configFile), await permissions()]).toEqual([0o400, []]);
});

test("a read-only workspace stays so, even when the folder above it is opened", async () => {
  const workspace = dirname(write(inState("workspace/SOUL.md"), ""));
  chmodSync(workspace, 0o500);
  chmodSync(it.stateDir, 0o500);
  await it.apply((await permissions())[0].fixes[0]);
  expect(await permissions()).toMatchObject([{ subject: workspace, isWarning: true, fixes: [] }]);
});

const canChown =
  process.getuid() === 0 &&
  existsSync("/proc/self/uid_map") &&
  /4294967295/.test(readFileSync("/proc/self/uid_map", "utf8"));

test.runIf(canChown)("root judges for the install's owner, and names the command for root's files", async () => {
  const file = write(join(it.userHome, "a $(b) 'c'/openclaw-agent.sqlite"), "");
  it.configure({ agents: { entries: { work: { agentDir: dirname(file) } } } });
  execFileSync("chown", ["-R", "1234:1234", it.userHome]);
  expect(await permissions()).toEqual([]);
  for (const path of [file, it.state]) chownSync(path, 0, 0);
  const [finding] = await permissions();
  expect(finding).toMatchObject({ case: "permission-foreign-owner", blocksStart: true, fixes: [] });
  await expect(it.act({ do: "file.allow", file })).rejects.toThrow("left as it is");
  execFileSync("sh", ["-c", finding.advice.en.slice(finding.advice.en.indexOf("sudo")).replaceAll("sudo ", "")]);
  expect(await permissions()).toEqual([]);
});

test("the oldest archives go first, and no more of them than is needed", async () => {
  const live = write(join(it.userHome, "my.log"), lines(1000));
  it.configure({ logging: { file: live } });
  const archives = [1, 2, 3, 4].map((age) => write(join(it.userHome, `my.${age}.log`), lines(3000)));
  for (const [age, file] of archives.entries()) utimesSync(file, 1000 - age, 1000 - age);
  await it.apply((await logFindings())[0].fixes[0]);
  expect([await logFindings(), archives.map(existsSync), readFileSync(live, "utf8")]).toEqual([
    [],
    [true, false, false, false],
    lines(1000),
  ]);
  expect(it.kept).toEqual(archives.slice(1).reverse());
});

test("a profile's daily logs are found by the name that OpenClaw gives them", async () => {
  it.install.profile = "my-Work_2";
  const [own] = ["my---1work-02", "my-Work_2"].map((part) =>
    write(join(it.userHome, `openclaw-${process.getuid()}/openclaw-${part}-2026-01-01.log`), lines(12_000)),
  );
  expect((await logFindings())[0].fixes[0].actions).toEqual([{ do: "log.trim", file: own }]);
});

test.for(["a", "w"])("a live log that is open with flag %s keeps its last lines, and its writer", async (flag) => {
  const file = write(inState("logs/gateway.log"), "");
  const writer = openSync(file, flag);
  writeSync(writer, lines(20_000).replaceAll("{", "at {"));
  await it.apply((await logFindings())[0].fixes[0]);
  writeSync(writer, "later\n");
  closeSync(writer);
  expect(readFileSync(file, "utf8").replaceAll("\0", "")).toMatch(
    /^\[clawmend .*\nat \{"line":19\d{3}.*"line":19999.*\nlater\n$/s,
  );
  expect(await logFindings()).toEqual([]);
});

test("what is not provably a log is neither counted nor trimmed", async () => {
  const large = lines(12_000);
  const transcript = write(inState("agents/main/sessions/a.jsonl"), large);
  it.configure({ logging: { file: transcript } });
  const files = [
    transcript,
    ...["commands.log", "config-audit.jsonl", "notes.txt", "gateway.log.sqlite"].map((name) =>
      write(inState(`logs/${name}`), large),
    ),
    write(join(it.userHome, `openclaw-${process.getuid()}/openclaw-other-2026-01-01.log`), large),
    inState("logs/gateway.1.log"),
    inState("logs/gateway.2.log"),
  ];
  symlinkSync(transcript, files.at(-1));
  linkSync(write(join(it.userHome, "thesis"), large), files.at(-2));
  const before = picture(it.userHome);
  expect(await logFindings()).toEqual([]);
  for (const file of files) await expect(it.act({ do: "log.trim", file })).rejects.toThrow("not provably");
  expect(picture(it.userHome)).toEqual(before);
});

const inNamespace = (...args) => spawnSync("unshare", ["-rmn", ...args], { encoding: "utf8" });

test.runIf(inNamespace("true").status === 0)("on a real filesystem that is full, out of inodes, or read-only", () => {
  const { stdout, stderr } = inNamespace(
    process.execPath,
    join(import.meta.dirname, "../../../test/support/small-disk.ts"),
    it.userHome,
  );
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual({
    sound: [],
    snapshots: ["no_room", "no_room"],
    fullOfLog: ["disk-full", 0, [], "the last line\n"],
    fullOfOther: [[], expect.stringMatching(/home: \S+\/media \(≥ \d+ MB\)/)],
    noInodes: expect.stringContaining("0 free inodes"),
    readOnly: [expect.stringContaining("mounted read-only")],
  });
});
