import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { expect, test } from "vitest";
import { patientWith } from "../../../test/support/escalation.ts";
import { findDesktop } from "./desktop.ts";
import { batchScript, shellScript } from "./script-text.ts";
import { leaveScripts, removeScripts } from "./scripts.ts";

const HOSTILE = "a b'c\"$(touch x)`touch x`%PATH%!a!&touch x;\n桌面\\";
const withDesktop = (healer = { coding_agent: "qwen" }) =>
  patientWith("{}", { "Desktop/mine": "", "bin/qwen": "" }, {}, healer);
const onDesktop = ({ env }) => readdirSync(join(env.HOME, "Desktop")).sort();

test.for([
  [{}, undefined],
  [{ Desktop: "a file" }, undefined],
  [{ "桌面/a": "" }, "桌面"],
  [{ "Desktop/a": "", "My $1/a": "", ".config/user-dirs.dirs": 'XDG_DESKTOP_DIR="$HOME/My \\$1"' }, "My $1"],
  [{ "Desktop/a": "", ".config/user-dirs.dirs": 'XDG_DESKTOP_DIR="$HOME/"' }, undefined],
])("the desktop is found: %#", ([files, expected]) => {
  const patient = patientWith("{}", files);
  const desktop = findDesktop(patient, "linux");
  expect(desktop && relative(patient.env.HOME, desktop)).toBe(expected);
  expect(leaveScripts(patient, "d.md", "en")).toHaveLength(expected ? 1 : 0);
});

test("OneDrive's desktop comes before the one that it left behind", () => {
  const patient = patientWith("{}", { "Desktop/a": "", "OneDrive/桌面/a": "" });
  patient.env.OneDrive = join(patient.env.HOME, "OneDrive");
  expect(findDesktop(patient, "win32")).toBe(join(patient.env.OneDrive, "桌面"));
});

test("scripts are replaced, not piled up, and then removed", () => {
  const patient = withDesktop();
  expect(leaveScripts(patient, "first.md", "en", "darwin")).toHaveLength(2);
  const scripts = leaveScripts(patient, "second.md", "zh");
  expect(onDesktop(patient)).toEqual(["mine", "备份并重装OpenClaw.sh", "用编程助手修复OpenClaw.sh"]);
  expect(readFileSync(scripts[1], "utf8")).toContain("'assist' 'second.md'");
  removeScripts(patient);
  expect(onDesktop(patient)).toEqual(["mine"]);
});

test("a script that the owner has edited is neither replaced nor removed", () => {
  const patient = withDesktop();
  const [edited, other] = leaveScripts(patient, "d.md", "en");
  appendFileSync(edited, "# mine");
  expect(leaveScripts(patient, "d.md", "en")).toEqual([other]);
  removeScripts(patient);
  expect(onDesktop(patient)).toEqual([basename(edited), "mine"]);
  expect(readFileSync(edited, "utf8")).toMatch(/# mine$/);
});

test.for([
  [{ desktop_scripts: false, coding_agent: "qwen" }, 0],
  [{}, 1],
  [{ coding_agent: ["not-installed"] }, 1],
])("with %j there are %i", ([healer, count]) => {
  const patient = withDesktop(healer);
  leaveScripts(patient, "d.md", "en");
  expect(onDesktop(patient)).toHaveLength(1 + count);
});

test("sh passes hostile text on as it is, and the exit code back", () => {
  const { HOME } = patientWith("{}").env;
  const command = ["sh", "-c", 'printf %s "$1|$A"; exit 7', "sh", HOSTILE];
  writeFileSync(join(HOME, "s"), shellScript({ comment: "", env: { A: HOSTILE }, command, pause: "" }), {
    mode: 0o700,
  });
  const { stdout, status } = spawnSync("./s", { cwd: HOME, encoding: "utf8" });
  expect([stdout, status, existsSync(join(HOME, "x"))]).toEqual([`${HOSTILE}|${HOSTILE}`, 7, false]);
});

test("a click that gives sh no terminal opens one, once", () => {
  const script = shellScript({ comment: "", env: {}, command: ["echo", "ran"], pause: "" });
  const { env } = patientWith("{}", {
    "bin/s": script,
    "bin/x-terminal-emulator": '#!/bin/sh\necho opened; shift; "$@"',
  });
  const click = (more) =>
    spawnSync("s", { env: { ...env, ...more }, stdio: ["ignore", "pipe"], encoding: "utf8" }).stdout;
  expect([click({ DISPLAY: "set" }), click()]).toEqual(["opened\nran\n", "ran\n"]);
});

test("a batch file follows cmd's rules", () => {
  const launch = { comment: "c", env: { A: "C:\\张 %x% !y! &^", PATH: "p" }, command: ["C:\\n (x)\\node.exe", "100%"] };
  expect(batchScript(launch).split("\r\n")).toEqual([
    "@echo off",
    "chcp 65001 >nul",
    "setlocal DisableDelayedExpansion",
    "rem c",
    'set "A=C:\\张 %%x%% !y! &^"',
    '"C:\\n (x)\\node.exe" "100%%" & pause & exit /b',
    "",
  ]);
  for (const text of ['a"b', "a\nb"]) expect(batchScript({ ...launch, command: [text] })).toBeUndefined();
});
