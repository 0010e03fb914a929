import { asArray, asObject } from "../protocols/json.ts";

/** Each `<channel>:<id>` of `commands.ownerAllowFrom` in OpenClaw's config. */
export function ownerChats(config: object): { channel: string; to: string }[] {
  return asArray(asObject(asObject(config).commands).ownerAllowFrom).flatMap((entry) => {
    const [, channel, to] = /^([^:]+):(.+)$/.exec(String(entry).trim()) ?? [];
    return channel && to && to !== "*" ? [{ channel: channel.toLowerCase(), to }] : [];
  });
}
