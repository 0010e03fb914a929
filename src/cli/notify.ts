import { findHome } from "../config/home.ts";
import { configPath, loadConfig } from "../config/load.ts";
import { UsageError } from "../config/usage-error.ts";
import type { Words } from "../journal/causes.ts";
import { localTime } from "../review/notify/message.ts";
import { channelStatus } from "../review/notify/status.ts";
import { testChannel } from "../review/notify/test-channel.ts";
import { indented, type JsonOption, localeLanguage, print } from "./print.ts";

const SENT: Words = { en: "sent", zh: "已发送" };
const LAST_SENT: Words = { en: "last sent", zh: "上次发送于" };
const NOTHING_SENT: Words = { en: "nothing sent yet", zh: "尚未发送过消息" };
const NEXT_TRY: Words = { en: "Next try:", zh: "下次重试：" };

function noChannel(home: string): Words {
  return {
    en: `No channel is set. Add one under \`notifications:\` in ${configPath(home)}; see docs/notifications.md.`,
    zh: `尚未配置通知渠道。请在 ${configPath(home)} 的 \`notifications:\` 下添加，参见 docs/notifications.md。`,
  };
}

export async function listChannels(options: JsonOption): Promise<void> {
  const [home, language] = [findHome(), localeLanguage()];
  const channels = await channelStatus(home, loadConfig(home), language);
  const lines = channels.flatMap(({ sentAt, retryAt, ...channel }) => [
    lineOf(channel, sentAt ? `${LAST_SENT[language]} ${localTime(sentAt)}` : NOTHING_SENT[language]),
    ...indented(retryAt ? [`${NEXT_TRY[language]} ${localTime(retryAt)}`] : []),
  ]);
  print(options, channels, () => (lines.length > 0 ? lines : [noChannel(home)[language]]));
}

export async function testChannels(name: string | undefined, options: JsonOption): Promise<void> {
  const [home, language] = [findHome(), localeLanguage()];
  const config = loadConfig(home);
  const all = config.notifications;
  if (all.length === 0) throw new UsageError(noChannel(home)[language]);
  const chosen = all.filter((channel) => name === undefined || channel.name === name);
  if (chosen.length === 0) {
    const names = all.map((channel) => channel.name).join(", ");
    throw new UsageError(
      { en: `No channel has that name. There are: ${names}`, zh: `没有这个渠道。现有渠道：${names}` }[language],
    );
  }
  const results = await Promise.all(chosen.map((channel) => testChannel(home, config, channel, language)));
  print(options, results, () =>
    results.flatMap((result) => [lineOf(result, SENT[language]), ...indented(result.warning ? [result.warning] : [])]),
  );
  if (results.some(({ ok }) => !ok)) process.exitCode = 1;
}

function lineOf({ name, type, error }: { name: string; type: string; error?: string }, otherwise: string): string {
  return `${error ? "✗" : "✓"} ${name === type ? name : `${name} (${type})`}: ${error ?? otherwise}`;
}
