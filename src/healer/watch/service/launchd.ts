import { userInfo } from "node:os";
import { join } from "node:path";
import { homeOf, isLoginHome, type Manager, whileInstalled, xmlText } from "./manager.ts";

const domain = (): string => `gui/${userInfo().uid}`;
const string = (text: string): string => `<string>${xmlText(text)}</string>`;

export const LAUNCHD: Manager = {
  name: "launchd",
  isUsable: async (place, run) => isLoginHome(place) && (await run("launchctl", ["print", domain()])).code === 0,
  file: (name, place) => join(homeOf(place), "Library", "LaunchAgents", `${name}.plist`),
  render: ({ name, command, env }) =>
    Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>${["/bin/sh", ...whileInstalled(command)].map((part) => `\n    ${string(part)}`).join("")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(env)
    .map(([key, value]) => `\n    <key>${xmlText(key)}</key>${string(value)}`)
    .join("")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>10</integer>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`),
  install: (name, file) => [
    { argv: ["launchctl", "bootout", `${domain()}/${name}`], mayFail: true },
    { argv: ["launchctl", "enable", `${domain()}/${name}`] },
    { argv: ["launchctl", "bootstrap", domain(), file] },
  ],
  remove: (name) => [{ argv: ["launchctl", "bootout", `${domain()}/${name}`], mayFail: true }],
};
