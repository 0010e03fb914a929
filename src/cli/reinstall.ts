import { execa } from "execa";
import { findGateway } from "../healer/gateway/find.ts";
import { backUpInstall } from "../healer/install/backup.ts";
import { reinstallLine } from "../healer/install/reinstall.ts";
import { examine } from "../healer/patient.ts";
import type { Language } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { runOpenClaw } from "../openclaw/command.ts";
import { locatePackage } from "../openclaw/package.ts";
import { findRelease } from "../openclaw/release.ts";
import { agrees } from "./ask.ts";
import { healCommand } from "./heal.ts";
import { findWard, styleOf } from "./ward.ts";

/** OpenClaw lets running turns finish for up to 330 s. */
const SERVICE_WITHIN_MS = 360_000;
/** The shell that `reinstallLine` quotes for. */
const SHELL = process.platform === "win32" ? "powershell.exe" : "/bin/sh";
const SHELL_FLAGS = process.platform === "win32" ? ["-NoProfile", "-ExecutionPolicy", "Bypass", "-Command"] : ["-c"];

const WORDS = {
  plan: {
    en: "This backs up OpenClaw's config, credentials and databases, stops the gateway, and runs:",
    zh: "将先备份 OpenClaw 的配置、凭据和数据库，然后停止网关并运行：",
  },
  question: { en: "Go on?", zh: "是否继续？" },
  declined: { en: "Nothing was changed.", zh: "未做任何更改。" },
  noBackup: { en: "The backup failed, so nothing was reinstalled.", zh: "备份失败，因此没有重装。" },
  backup: { en: "The backup is in", zh: "备份位置：" },
  failed: { en: "The reinstall failed. Your config and data are untouched.", zh: "重装失败。配置和数据均未改动。" },
  done: { en: "OpenClaw is reinstalled. Checking it now.", zh: "OpenClaw 已重装，正在检查。" },
};

export async function reinstallCommand(options: { profile?: string; language?: Language }): Promise<void> {
  const ward = findWard(options.profile, options.language);
  const { language } = styleOf(ward);
  const patient = examine(ward);
  const release = findRelease(ward.home, ward.env, patient.config?.data ?? {});
  const line = reinstallLine(ward, locatePackage(ward.home, ward.env), release);

  console.log(`${WORDS.plan[language]}\n  ${oneLine(line)}`);
  if (!(await agrees(WORDS.question[language]))) return console.log(WORDS.declined[language]);
  const backup = await backUpInstall(patient).catch(({ message }: Error) => {
    throw new Error(`${oneLine(message)}\n${WORDS.noBackup[language]}`);
  });
  console.log(`${WORDS.backup[language]} ${oneLine(backup)}`);

  const gateway = await findGateway(ward);
  const service = (verb: string) => runOpenClaw(ward.install, ["gateway", verb], SERVICE_WITHIN_MS);
  // A damaged command cannot stop it, which is no reason to leave the command damaged.
  const wasStopped = "process" in gateway && gateway.process && (await service("stop")).ok;
  const { failed } = await execa(SHELL, [...SHELL_FLAGS, line], { stdio: "inherit", reject: false });
  if (wasStopped) await service("start");
  if (failed) throw new Error(WORDS.failed[language]);
  console.log(WORDS.done[language]);
  await healCommand("", { ...options, restart: true, network: true, attach: [] });
}
