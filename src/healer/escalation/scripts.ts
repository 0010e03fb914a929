import { hash } from "node:crypto";
import { lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureHome } from "../../config/home.ts";
import type { Language, Words } from "../../journal/causes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { asObject } from "../../protocols/json.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Patient, Ward } from "../patient.ts";
import { findAgent } from "./agents.ts";
import { findDesktop } from "./desktop.ts";
import { batchScript, shellScript } from "./script-text.ts";

const CLI = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));
const EXTENSIONS: Partial<Record<NodeJS.Platform, string>> = { win32: "bat", darwin: "command" };
const PAUSE: Words = { en: "Press Enter to close. ", zh: "按回车键关闭。" };

const REINSTALL = {
  name: { en: "Back-up-and-reinstall-OpenClaw", zh: "备份并重装OpenClaw" },
  comment: "Asks first, makes a backup, and reinstalls OpenClaw. clawmend removes this file once OpenClaw is well.",
};
const ASSIST = {
  name: { en: "Repair-OpenClaw-with-a-coding-agent", zh: "用编程助手修复OpenClaw" },
  comment: "Opens your coding agent on the diagnosis, and records the fix. clawmend removes this file afterwards.",
};

/** Replaces this install's earlier scripts, and returns those that it could write. */
export function leaveScripts(
  patient: Patient,
  diagnosisPath: string,
  language: Language,
  platform: NodeJS.Platform = process.platform,
): string[] {
  removeScripts(patient);
  const desktop = patient.settings.desktop_scripts && findDesktop(patient, platform);
  if (!desktop) return [];
  const { profile } = patient.install;
  const suffix = `${profile ? `-${profile.replace(/[^\w-]/g, "_")}` : ""}.${EXTENSIONS[platform] ?? "sh"}`;
  const wanted = [{ ...REINSTALL, args: ["reinstall"] }];
  if (findAgent(patient)?.file) wanted.push({ ...ASSIST, args: ["assist", diagnosisPath] });

  const scripts = wanted.flatMap(({ name, comment, args }) => {
    const command = [process.execPath, CLI, ...args, "--language", language];
    const launch = { comment, env: variablesOf(patient), command, pause: PAUSE[language] };
    const text = platform === "win32" ? batchScript(launch) : shellScript(launch);
    return text ? [{ file: join(desktop, name[language] + suffix), text }] : [];
  });
  const written = attempt(() => {
    ensureHome(patient.home);
    // The receipt comes first, so that a kill leaves no script that we cannot prove to be ours.
    const receipt = Object.fromEntries(scripts.map(({ file, text }) => [file, hash("sha256", text)]));
    writeWhole(receiptOf(patient), JSON.stringify(receipt), { mode: 0o600 });
    // Whatever still has that name is the owner's.
    for (const { file, text } of scripts) attempt(() => writeFileSync(file, text, { flag: "wx", mode: 0o700 }));
    return unedited(patient);
  });
  return written ?? [];
}

/** Never throws: a script that stays does no harm. */
export function removeScripts(ward: Ward): void {
  attempt(() => {
    for (const file of unedited(ward)) rmSync(file);
    rmSync(receiptOf(ward), { force: true });
  });
}

function unedited(ward: Ward): string[] {
  const receipt = asObject(attempt(() => JSON.parse(readFileSync(receiptOf(ward), "utf8"))));
  return Object.keys(receipt).filter((file) =>
    attempt(() => lstatSync(file).isFile() && hash("sha256", readFileSync(file)) === receipt[file]),
  );
}

function receiptOf({ home, install }: Ward): string {
  return join(home, `desktop-${hash("sha256", install.configFile).slice(0, 8)}.json`);
}

/** What leads the command to this install, from a desktop that has none of the owner's variables. */
function variablesOf({ home, install, env }: Ward): Record<string, string> {
  return {
    CLAWMEND_HOME: home,
    OPENCLAW_STATE_DIR: install.stateDir,
    OPENCLAW_CONFIG_PATH: install.configFile,
    ...(install.profile && { OPENCLAW_PROFILE: install.profile }),
    ...(env.OPENCLAW_HOME && { OPENCLAW_HOME: install.userHome }),
    ...(env.PATH && { PATH: env.PATH }),
  };
}
