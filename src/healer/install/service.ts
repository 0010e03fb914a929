import { existsSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { findService } from "../../openclaw/service/find.ts";
import { openclawCommand } from "../commands.ts";
import type { Finding } from "../finding.ts";
import type { Ward } from "../patient.ts";

const NODE = /^node(?:\.exe)?$/;
const ENTRY = /[\\/](?:openclaw\.mjs|dist[\\/](?:entry|index)\.m?js)$/;

export function serviceNode(ward: Ward): string | undefined {
  return pathsInCommand(ward).find((path) => NODE.test(basename(path)));
}

/** A service names its Node and its package by full paths, which a version manager's next change can take away. */
export function serviceFindings(ward: Ward): Finding[] {
  const gone = pathsInCommand(ward).find(
    (path) => (NODE.test(basename(path)) || ENTRY.test(path)) && !existsSync(path),
  );
  if (!gone) return [];
  const command = openclawCommand(ward.install, "gateway", "install", "--force");
  const detail = {
    en: `The gateway's service runs ${gone}, which is gone.`,
    zh: `网关服务要运行的 ${gone} 已不存在。`,
  };
  const advice = {
    en: `Point the service at the present install: ${command}`,
    zh: `请让服务指向当前的安装：${command}`,
  };
  return [{ case: "install-missing", category: "install", subject: gone, detail, advice, fixes: [] }];
}

function pathsInCommand({ install, env }: Ward): string[] {
  return (findService(install, env)?.command ?? []).filter((word) => isAbsolute(word) && !/[$%]/.test(word));
}
