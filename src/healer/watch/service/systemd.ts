import { join } from "node:path";
import { type Call, homeOf, isLoginHome, type Manager, whileInstalled } from "./manager.ts";

const systemctl = (...args: string[]): Call => ({ argv: ["systemctl", "--user", ...args] });

export const SYSTEMD: Manager = {
  name: "systemd",
  async isUsable(place, run) {
    const { code, stdout } = await run("systemctl", ["--user", "show-environment"]);
    // It reads units from its own home, whatever ours is. It prints an unusual path in quotes, with escapes.
    const ownHome = /^HOME=(.*)$/m.exec(stdout)?.[1];
    return code === 0 && (ownHome === undefined || ownHome === homeOf(place) || isLoginHome(place));
  },
  file: (name, place) => join(homeOf(place), ".config", "systemd", "user", `${name}.service`),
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
