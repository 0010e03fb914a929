import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../openclaw/attempt.ts";
import { findService } from "../../../openclaw/service/find.ts";
import type { Place } from "./definition.ts";
import { type Call, type Hook, homeOf, isLoginHome, type Manager, whileInstalled } from "./manager.ts";

const systemctl = (...args: string[]): Call => ({ argv: ["systemctl", "--user", ...args] });
const unitFolder = (place: Place): string => join(homeOf(place), ".config", "systemd", "user");

/** Well within the 30 s that OpenClaw's unit allows, after which the start would fail. */
const HOOK_SECONDS = "10";

const DROP_IN: Hook = {
  file(name, place) {
    const service = findService(place.install, place.env, undefined, "linux");
    const unit = service && join(unitFolder(place), service.name);
    return unit && existsSync(unit) ? join(`${unit}.d`, `${name}.conf`) : undefined;
  },
  render({ command, env }) {
    // `Environment=` would reach the gateway too. A command line is public, and a proxy's address may hold a password.
    const variables = Object.entries(env).flatMap(([name, value]) => (/_proxy$/i.test(name) ? [] : `${name}=${value}`));
    const script = `exec timeout -s KILL ${HOOK_SECONDS} "$@"`;
    const words = ["-c", script, "sh", "env", ...variables, "/bin/sh", ...whileInstalled(command), "--before-start"];
    return Buffer.from(`# Added by clawmend setup, and removed by clawmend uninstall.
[Service]
# The dash lets the gateway start however this ends.
ExecStartPre=-:/bin/sh ${words.map(quoted).join(" ")}
`);
  },
  installed: (name, place) =>
    (attempt(() => readdirSync(unitFolder(place))) ?? [])
      .map((folder) => join(unitFolder(place), folder, `${name}.conf`))
      .filter(existsSync),
  reload: systemctl("daemon-reload"),
};

export const SYSTEMD: Manager = {
  name: "systemd",
  async isUsable(place, run) {
    const { code, stdout } = await run("systemctl", ["--user", "show-environment"]);
    // It reads units from its own home, whatever ours is. It prints an unusual path in quotes, with escapes.
    const ownHome = /^HOME=(.*)$/m.exec(stdout)?.[1];
    return code === 0 && (ownHome === undefined || ownHome === homeOf(place) || isLoginHome(place));
  },
  file: (name, place) => join(unitFolder(place), `${name}.service`),
  hook: DROP_IN,
  render: ({ command, env }) =>
    Buffer.from(`[Unit]
Description=clawmend: watches and repairs the OpenClaw gateway
StartLimitIntervalSec=0

[Service]
# systemd refuses quotes in a program's own path. The colon keeps it from reading "$" as a variable.
ExecStart=:/bin/sh ${whileInstalled(command).map(quoted).join(" ")}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join("\n")}
Restart=on-failure
RestartSec=10
# A gateway that the watchdog has started must outlive it.
KillMode=process

[Install]
WantedBy=default.target
`),
  install: (name) => [
    systemctl("daemon-reload"),
    systemctl("enable", `${name}.service`),
    systemctl("restart", `${name}.service`),
  ],
  remove: (name) => [systemctl("disable", "--now", `${name}.service`)],
};

function quoted(text: string): string {
  const escaped = text.replace(/[\\"]/g, "\\$&").replaceAll("%", "%%");
  return `"${escaped.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
}
