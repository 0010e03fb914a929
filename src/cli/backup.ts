import { backUpInstall } from "../healer/install/backup.ts";
import { examine } from "../healer/patient.ts";
import { type JsonOption, print } from "./print.ts";
import { findWard, styleOf } from "./ward.ts";

export async function backupCommand(options: JsonOption & { profile?: string }): Promise<void> {
  const ward = findWard(options.profile);
  const folder = await backUpInstall(examine(ward));
  const words = {
    en: `OpenClaw's config, credentials and databases are backed up in ${folder}. It holds secrets, so keep it private.`,
    zh: `OpenClaw 的配置、凭据和数据库已备份到 ${folder}。其中含有密钥，请妥善保管。`,
  };
  print(options, { folder }, () => [words[styleOf(ward).language]]);
}
