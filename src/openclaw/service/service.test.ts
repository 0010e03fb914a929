// The managers are simulated. The definitions are as OpenClaw 2026.9.6 writes them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { portOwner } from "../../system/ports.ts";
import { factsOf } from "../../system/process-facts.ts";
import { findInstall } from "../install.ts";
import { findService, optionOf } from "./find.ts";
import { systemdServices } from "./systemd.ts";

const DEFINITIONS = {
  linux: () => ({
    ".config/systemd/user/openclaw-gateway-work.service": String.raw`[Service]
ExecStart=/usr/bin/node "/my apps/index.js" gateway --port 4000
EnvironmentFile=-%h/secrets.env
Environment=OPENCLAW_PROFILE=work
Environment="ODD=a \"b\" 5%% 'c'"`,
    ".config/systemd/user/openclaw-gateway-work.service.d/port.conf":
      "ExecStart=\nExecStart=node gateway \\\n --port=4001",
    "secrets.env": "KEY=k",
  }),
  darwin: (home) => ({
    "Library/LaunchAgents/ai.openclaw.work.plist": `<dict><key>ProgramArguments</key>
<array><string>/bin/sh</string><string>${home}/service-env/ai.openclaw.work.env</string><string>--port</string><string>4001</string></array>
<key>EnvironmentVariables</key><dict><key>NODE_OPTIONS</key><string></string><key>KEY</key><string>k</string></dict></dict>`,
    "service-env/ai.openclaw.work.env": `export OPENCLAW_PROFILE='work'\nexport ODD='a "b" 5% '\\''c'\\'''`,
  }),
  win32: () => ({
    ".openclaw-work/gateway.cmd": `@echo off\r\nset "OPENCLAW_PROFILE=work"\r\nset "KEY=k"\r\nset "ODD=a ^"b^" 5%% 'c'"\r\n"C:\\my apps\\node.exe" index.js gateway --port 4001 < NUL\r\n`,
  }),
};

function homeWith(files) {
  const HOME = mkdtempSync(join(tmpdir(), "clawmend-service-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  for (const [name, text] of Object.entries(files(HOME))) {
    mkdirSync(dirname(join(HOME, name)), { recursive: true });
    writeFileSync(join(HOME, name), text);
  }
  return HOME;
}

function serviceOn(platform, answer = {}) {
  const HOME = homeWith(DEFINITIONS[platform]);
  const calls = [];
  async function run(program, args) {
    const call = [program, ...args]
      .join(" ")
      .replaceAll(HOME, "~")
      .replace(/gui\/\w+/, "gui");
    calls.push(call);
    return { code: 0, stdout: "", stderr: "", ...(typeof answer === "function" ? answer(call) : answer) };
  }
  return { HOME, run, calls, service: findService(findInstall("work", { HOME }), { HOME }, run, platform) };
}

test.each(Object.keys(DEFINITIONS))("on %s a profile's service is read, and is no other install's", (platform) => {
  const { HOME, run, service } = serviceOn(platform);
  expect(optionOf(service, "--port")).toBe("4001");
  expect(service.environment).toMatchObject({ KEY: "k", ODD: `a "b" 5% 'c'` });
  const elsewhere = findInstall("work", { HOME, OPENCLAW_STATE_DIR: join(HOME, "copy") });
  for (const install of [elsewhere, findInstall("play", { HOME })]) {
    expect(findService(install, { HOME }, run, platform)).toBeUndefined();
  }
});

const unit = (active, sub, result, code = 1, status = 0) => ({
  stdout: `LoadState=loaded\nActiveState=${active}\nSubState=${sub}\nResult=${result}\nMainPID=7\nExecMainCode=${code}\nExecMainStatus=${status}\n`,
});
const job = (...fields) => ({
  stdout: `gui/501/a = {\n\tendpoints = {\n\t\tpid = 1\n\t}\n${fields.map((field) => `\t${field}\n`).join("")}}`,
});
const task = (result) => ({
  stdout: `\r\n"PC","\\OpenClaw Gateway","N/A","就绪","只使用交互方式","2027/1/4 11:00:00","${result}","me"\r\n`,
});

test.each([
  ["linux", unit("active", "running", "success"), { state: "running", pid: 7 }],
  ["linux", unit("inactive", "dead", "success"), { state: "stopped" }],
  ["linux", unit("deactivating", "stop-sigterm", "success"), { state: "stopped" }],
  ["linux", unit("failed", "failed", "timeout", 2, 9), { state: "stopped" }],
  ["linux", unit("failed", "failed", "exit-code", 1, 78), { state: "failed", exitCode: 78 }],
  ["linux", unit("activating", "auto-restart", "signal", 2, 9), { state: "restarting" }],
  ["linux", { code: 1, stderr: "Failed to connect to bus" }, { state: "unknown", reason: "Failed to connect to bus" }],
  ["darwin", job("state = running", "pid = 7"), { state: "running", pid: 7 }],
  ["darwin", job("state = spawn scheduled", "last exit code = 1"), { state: "restarting", exitCode: 1 }],
  ["darwin", job("state = spawn scheduled", "last exit code = 78: EX_CONFIG"), { state: "failed", exitCode: 78 }],
  ["darwin", job("state = not running", "last exit code = (never exited)"), { state: "stopped" }],
  ["darwin", { code: 113, stderr: 'Could not find service "a" in domain' }, { state: "stopped" }],
  ["win32", task(267_009), { state: "running" }],
  ["win32", task(267_014), { state: "stopped" }],
  ["win32", task(-1_073_741_510), { state: "stopped" }],
  ["win32", task(78), { state: "failed", exitCode: 78 }],
  ["win32", { code: 1, stderr: "错误" }, { state: "unknown", reason: "错误" }],
])("on %s, %j is %j", async (platform, answer, state) => {
  expect(await serviceOn(platform, answer).service.state()).toEqual(state);
});

test.each([
  [
    "linux",
    "start",
    {},
    /reset-failed openclaw-gateway-work.service\n.*--user .* start openclaw-gateway-work.service$/,
  ],
  ["darwin", "restart", {}, /kickstart -k gui\/ai.openclaw.work$/],
  [
    "darwin",
    "start",
    (call) => (call.includes("print") ? { code: 113 } : {}),
    /bootstrap gui ~\/Library\/LaunchAgents\/ai.openclaw.work.plist$/,
  ],
  ["win32", "restart", {}, /\/End \/TN OpenClaw Gateway \(work\)\n.*\/Run \/TN OpenClaw Gateway \(work\)$/],
])("on %s, %s asks the manager", async (platform, verb, answer, asked) => {
  const { service, calls } = serviceOn(platform, answer);
  await service[verb]();
  expect(calls.join("\n")).toMatch(asked);
});

test("a system unit serves the home of its own user, and names the command that root has to run", async () => {
  const folder = homeWith(() => ({ "openclaw-gateway.service": "[Service]\nUser=clawmend-nobody" }));
  const run = async () => ({ code: 1, stdout: "", stderr: "Interactive authentication required." });
  const [service] = systemdServices({ home: folder, env: {}, run }, [folder]);
  expect(service.environment.HOME).toBe("/home/clawmend-nobody");
  await expect(service.start()).rejects.toThrow(/required. Run: sudo systemctl restart openclaw-gateway.service/);
});

test("a port's owner is read from the tools of macOS and Windows", async () => {
  const outputs = {
    "/usr/sbin/lsof": "42\n",
    "/bin/ps": "   42     1 T+   Mon Jan  4 11:16:58 2027     /opt/homebrew/bin/nginx -g secret\n",
    netstat: "  TCP  127.0.0.1:5000  127.0.0.1:4000  HERGESTELLT  9\r\n  TCP  [::]:4000  [::]:0  ABHÖREN  42\r\n",
    "powershell.exe": "2027-01-04T11:16:58.0001234Z\r\nnginx\r\n",
  };
  const run = async (program) => ({ code: 0, stdout: outputs[program] });
  for (const platform of ["darwin", "win32"]) {
    expect(await portOwner(4000, run, platform)).toEqual({ pid: 42, name: "nginx" });
  }
  expect(await factsOf(42, run, "darwin")).toMatchObject({ stamp: 1_799_061_418, isSuspended: true });
  expect(await factsOf(42, run, "win32")).toMatchObject({ stamp: 1_799_061_418_000 });
});
