import { readSetting, writeSetting } from "../config/edit.ts";
import { findHome } from "../config/home.ts";
import { requireOwner } from "../review/decider.ts";

export function getConfig(key: string | undefined, { json }: { json?: boolean }): void {
  const value = readSetting(findHome(), key);
  console.log(json || typeof value === "object" ? JSON.stringify(value, null, 2) : value);
}

export function setConfig(key: string, value: string): void {
  // A rule can declare any write a read, and a limit can let any delete through, which is as good as an approval.
  if (/^(?:effects|file_operations)(?:\.|$)/.test(key)) requireOwner();
  writeSetting(findHome(), key, value);
  if (key === "relay.port") console.log("Run `clawmend setup` again, so that OpenClaw uses the new port.");
}
