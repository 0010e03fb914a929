import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findInstall } from "../../../openclaw/install.ts";
import { defineService } from "./definition.ts";
import { LAUNCHD } from "./launchd.ts";
import { whileInstalled } from "./manager.ts";
import { watchService } from "./service.ts";
import { SYSTEMD } from "./systemd.ts";
import { TASK_SCHEDULER } from "./task-scheduler.ts";

const ODD = `/a b/"c" 'd' ’e’ %h %PATH% $HOME \${x} \\n <&> 小明\nRestart=no`;
const DEFINITION = { name: "w", command: [`${ODD}/node`, ODD], env: { CLAWMEND_HOME: ODD } };

function scratch(more = {}) {
  const HOME = mkdtempSync(join(tmpdir(), "clawmend 服务 "));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  const env = { HOME, ...more };
  return { home: join(HOME, ".clawmend"), install: findInstall(undefined, env), env };
}

/** A simulated service manager. */
function manager(answer = () => ({})) {
  const calls = [];
  async function run(program, args) {
    calls.push([program, ...args].join(" "));
    return { code: 0, stdout: "", stderr: "", ...answer(calls.at(-1)) };
  }
  return { calls, run };
}

test("a unit keeps a path as text", () => {
  const escaped = String.raw`/a b/\"c\" 'd' ’e’ %%h %%PATH%% $HOME ${"$"}{x} \\n <&> 小明\u000aRestart=no`;
  const lines = String(SYSTEMD.render(DEFINITION)).split("\n");
  expect(lines).toContain(
    `ExecStart=:/bin/sh "-c" "${whileInstalled([])[1].replaceAll('"', '\\"')}" "sh" "${escaped}/node" "${escaped}"`,
  );
  expect(lines).toContain(`Environment="CLAWMEND_HOME=${escaped}"`);
});

test.runIf(spawnSync("systemd-analyze", ["--version"]).status === 0)("systemd reads the same path back", () => {
  const { env } = scratch();
  writeFileSync(join(env.HOME, "w.service"), SYSTEMD.render(DEFINITION));
  const { status, stdout } = spawnSync("systemd-analyze", ["verify", "--man=no", join(env.HOME, "w.service")], {
    env: { PATH: process.env.PATH, SYSTEMD_LOG_LEVEL: "debug" },
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  expect(status).toBe(0);
  expect(stdout).toContain(`Environment: CLAWMEND_HOME=${ODD}\n`);
});

test("a property list keeps a path as text", () => {
  const strings = [...String(LAUNCHD.render(DEFINITION)).matchAll(/<string>((?:[^<&\n]|&#\d+;)*)<\/string>/g)];
  const decoded = strings.map(([, text]) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)));
  expect(decoded).toEqual(["w", "/bin/sh", ...whileInstalled(DEFINITION.command), ODD, "Interactive"]);
});

function launcherIn(task) {
  return Buffer.from(/-EncodedCommand ([\w+/=]+)</.exec(task.toString("utf16le"))[1], "base64").toString("utf16le");
}

test("a task keeps a path as text", () => {
  const literal = `/a b/"c" ''d'' ’’e’’ %h %PATH% $HOME \${x} \\n <&> 小明\nRestart=no`;
  const script = launcherIn(TASK_SCHEDULER.render(DEFINITION, `${ODD}.xml`));
  expect(script).toContain(`Get-Content -LiteralPath '${literal}.json' `);
  expect(script).toContain(`-and (Test-Path -LiteralPath '${literal}')) {`);
  expect(script).toContain(`& '${literal}/node' '${literal}';`);
});

test("a task's variables are in a private file, which goes with it", async () => {
  const place = scratch({ HTTPS_PROXY: "http://me:hunter2@proxy" });
  const service = watchService(place, manager().run, "win32");
  await service.install();
  const file = TASK_SCHEDULER.variablesFile(service.file);
  expect(launcherIn(readFileSync(service.file))).not.toContain("hunter2");
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(defineService(place).env);
  const changed = watchService({ ...place, env: { HOME: place.env.HOME } }, manager().run, "win32");
  expect([statSync(file).mode & 0o777, service.isCurrent(), changed.isCurrent()]).toEqual([0o600, true, false]);
  await service.remove();
  expect(existsSync(file)).toBe(false);
});

test("a service fails with its script, and ends quietly once that is gone", () => {
  const script = join(scratch().env.HOME, "main.js");
  const run = () => spawnSync("/bin/sh", whileInstalled(["/bin/sh", script])).status;
  expect(run()).toBe(0);
  writeFileSync(script, "exit 3");
  expect(run()).toBe(3);
});

test("a service gets no key, and finds the same install from any folder", () => {
  const place = scratch({
    OPENCLAW_STATE_DIR: "state",
    OPENAI_API_KEY: "k",
    OPENCLAW_GATEWAY_TOKEN: "t",
    https_proxy: "p",
  });
  const { name, env } = defineService(place);
  expect(env).toEqual({
    CLAWMEND_HOME: place.home,
    OPENCLAW_STATE_DIR: join(process.cwd(), "state"),
    https_proxy: "p",
  });
  expect([name, defineService(scratch()).name]).toEqual([
    expect.stringMatching(/^clawmend-watch-\w{8}$/),
    "clawmend-watch",
  ]);
});

test.for(["linux", "darwin", "win32"])(
  "on %s, a scratch home gets no service in the real session",
  async (platform) => {
    const { run } = manager(() => ({ stdout: "LANG=C\nHOME=/home/developer\n" }));
    expect(await watchService(scratch(), run, platform).isUsable()).toBe(false);
  },
);

test("installing starts the unit, and removing leaves nothing", async () => {
  const place = scratch();
  const { calls, run } = manager(() => ({ stdout: `HOME=${place.env.HOME}\n` }));
  const service = watchService(place, run, "linux");
  await service.install();
  expect([service.isCurrent(), statSync(service.file).mode & 0o777]).toEqual([true, 0o600]);
  expect(readFileSync(service.file, "utf8")).toContain('"watch" "--managed"');
  await service.remove();
  expect(existsSync(service.file)).toBe(false);
  expect(calls.map((call) => call.replace("systemctl --user ", ""))).toEqual([
    "daemon-reload",
    "enable clawmend-watch.service",
    "restart clawmend-watch.service",
    "show-environment",
    "disable --now clawmend-watch.service",
  ]);
});

test.for(["linux", "darwin", "win32"])(
  "on %s, a refused install says why, and does not look installed",
  async (platform) => {
    const service = watchService(scratch(), manager(() => ({ code: 1, stderr: "Access denied" })).run, platform);
    await expect(service.install()).rejects.toThrow("Access denied");
    expect(service.isInstalled()).toBe(false);
  },
);

test("OpenClaw's unit gets a drop-in that cannot fail its start, and removing leaves the owner's own", async () => {
  const place = scratch({ HTTPS_PROXY: "http://me:hunter2@proxy" });
  const unit = join(place.env.HOME, ".config/systemd/user/openclaw-gateway.service");
  const { calls, run } = manager(() => ({ stdout: `HOME=${place.env.HOME}\n` }));
  const service = watchService(place, run, "linux");
  await service.install();
  writeFileSync(unit, "[Service]\nExecStart=/usr/bin/openclaw gateway\n");
  expect(service.isCurrent()).toBe(false);
  await service.install();
  const text = readFileSync(join(`${unit}.d`, "clawmend-watch.conf"), "utf8");
  expect(text).toMatch(/^ExecStartPre=-:\/bin\/sh .*timeout -s KILL 10 .*"--before-start"$/m);
  expect(text).not.toMatch(/hunter2|^Environment/m);

  writeFileSync(join(`${unit}.d`, "mine.conf"), "");
  rmSync(unit);
  await service.remove();
  expect([readdirSync(`${unit}.d`), calls.at(-1)]).toEqual([["mine.conf"], "systemctl --user daemon-reload"]);
});
