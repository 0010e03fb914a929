import { OWNER_SETTING } from "../access/roles.ts";
import { readSetting, writeSetting } from "../config/edit.ts";
import { findHome } from "../config/home.ts";
import { requireOwner } from "../review/decider.ts";

export function getConfig(key: string | undefined, { json }: { json?: boolean }): void {
  const value = readSetting(findHome(), key);
  console.log(json || typeof value === "object" ? JSON.stringify(value, null, 2) : value);
}

export function setConfig(key: string, value: string): void {
  if (new RegExp(`^${OWNER_SETTING}`).test(key)) requireOwner();
  writeSetting(findHome(), key, value);
  if (key === "relay.port") console.log("Run `clawmend setup` again, so that OpenClaw uses the new port.");
  if (key === "relay.host") console.log("Restart `clawmend serve`, or the gateway that started it, to listen there.");
}
