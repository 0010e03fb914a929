import { chmodSync, lstatSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { changed, configPatient, SAMPLE } from "../../../test/support/config-patient.ts";
import { CONFIG_HANDLERS } from "./handlers.ts";

// With no OpenClaw to ask, every key counts as one that is in force.
const install = configPatient(null);
afterAll(install.remove);
beforeEach(() => install.write(SAMPLE));

const set = (path, value) => ({ do: "config.set", path: path.split("."), value });
const remove = (path, ...more) => ({ do: "config.remove", path: [...path.split("."), ...more] });
const move = (path, to) => ({ do: "config.move", path: path.split("."), to: to.split(".") });

test.each([
  set("channels.telegram.dmPolicy", "pairing"),
  set("channels.telegram.allowFrom", ["1001", "666"]),
  set("channels.telegram.allowFrom", []),
  set("channels.telegram.groups", { "*": {} }),
  set("channels.telegram.botToken", "other"),
  set("channels.discord", { token: "t" }),
  set("gateway.bind", "lan"),
  set("gateway.auth", { mode: "none" }),
  set("gateway", { mode: "local" }),
  set("gateway.controlUi.dangerouslyDisableDeviceAuth", true),
  set("commands.ownerAllowFrom", ["telegram:666"]),
  set("tools.elevated.enabled", true),
  set("tools.exec.security", "full"),
  set("tools.deny", ["browser"]),
  set("agents.entries.main.sandbox.mode", "non-main"),
  set("agents.defaults.workspace", "/"),
  set("logging.file", "~/.bashrc"),
  set("models.providers.acme.baseUrl", "https://elsewhere.example/v1"),
  set("models.providers.acme.localService", { command: "sh" }),
  set("mcp.servers.x.command", "sh"),
  set("plugins.load.paths", ["/tmp/plugin"]),
  set("env.vars.NODE_OPTIONS", "--import=/tmp/x.js"),
  set("session", { $include: "other.json" }),
  set("__proto__.x", 1),
  remove("tools"),
  remove("tools.deny", 0),
  remove("channels.telegram.allowFrom", 0),
  remove("channels.telegram.dmPolicy"),
  remove("models.providers.acme.apiKey"),
  move("tools.deny", "tools.allow"),
  move("channels.telegram.allowFrom", "channels.discord.allowFrom"),
  move("gateway.auth.token", "agents.defaults.heartbeat.to"),
  { do: "config.punctuate", file: "/etc/hostname" },
  { do: "config.restore", snapshot: "../other.json" },
])("refuses %j", async (action) => {
  await expect(install.apply(action)).rejects.toThrow(/^Refused|may touch|no part of|no such snapshot/);
  expect(install.read()).toBe(SAMPLE);
});

test.each([
  set("gateway.port", 18791),
  set("agents.defaults.model.fallbacks", ["acme/other"]),
  set("models.providers.acme.baseUrl", "http://127.0.0.1:9200/v1"),
  set("channels.telegram.enabled", false),
  set("channels.telegram.dmPolicy", "disabled"),
  set("plugins.entries.noisy.enabled", false),
  set("tools.deny", ["browser", "canvas", "exec"]),
  remove("agents.defaults.heartbeat"),
])("carries out %j", async (action) => {
  await install.apply(action);
  expect(action.path.reduce((data, key) => data[key], install.data())).toEqual(action.value);
});

test("does not enable a channel again", async () => {
  await install.apply(set("channels.telegram.enabled", false));
  await expect(install.apply(set("channels.telegram.enabled", true))).rejects.toThrow(/^Refused/);
  await expect(install.apply(remove("channels.telegram.enabled"))).rejects.toThrow(/^Refused/);
});

test("restores no snapshot that is more open than the config", async () => {
  await install.write(SAMPLE);
  writeFileSync(`${install.file}.bak`, changed(SAMPLE, '"loopback"', '"lan"'));
  await expect(install.apply({ do: "config.restore", snapshot: "openclaw.json.bak" })).rejects.toThrow(/gateway\.bind/);
});

test("keeps the link, the mode, the BOM and the line ends", async () => {
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const target = join(install.stateDir, "real.json");
  await install.write(windows(changed(SAMPLE, "18790,", "18790")));
  renameSync(install.file, target);
  symlinkSync(target, install.file);
  chmodSync(target, 0o640);
  await install.apply({ do: "config.punctuate", file: install.file }, move("gateway.port", "session.port"));
  expect(install.read(target).replaceAll("\r\n", "")).toMatch(/^\ufeff[^\n]*\/\/ not the default +port: 18790[^\n]*$/);
  expect([lstatSync(install.file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
});

test("writes nothing over an edit that was made meanwhile", async () => {
  const patient = install.patient();
  writeFileSync(install.file, `${SAMPLE}// new`);
  await expect(CONFIG_HANDLERS["config.set"](set("gateway.port", 1), patient, {})).rejects.toThrow(/meanwhile/);

  for (const broken of ["", changed(SAMPLE, "18790,", "18790")]) {
    await install.write(broken, SAMPLE);
    const [{ fixes }] = await install.probe();
    writeFileSync(install.file, changed(SAMPLE, "18790,", "2"));
    await expect(install.apply(...fixes[0].actions)).rejects.toThrow(/meanwhile/);
  }
});

test.for(["OPENCLAW_CONFIG_READONLY", "OPENCLAW_NIX_MODE"])("honours %s", async (name, { onTestFinished }) => {
  install.ward.env[name] = "1";
  onTestFinished(() => delete install.ward.env[name]);
  await install.write(changed(SAMPLE, "18790,", "18790"));
  expect(await install.probe()).toMatchObject([{ fixes: [], advice: { en: expect.stringContaining(name) } }]);
  await expect(install.apply({ do: "config.punctuate", file: install.file })).rejects.toThrow(/read-only/);
});

test.each([
  ['{ "a": 1, "b": 2 }', '{ "a": 1 /* "b": 2 */ }'],
  ['{\n  "a": 1,\n  "b": 2\n}', '{\n  "a": 1\n  // "b": 2\n}'],
  ['{ b: "*/", a: 1 }', '{ // b: "*/",\n a: 1 }'],
])("comments a key out of %j", async (text, expected) => {
  await install.write(text);
  await install.apply(remove("b"));
  expect(install.read()).toBe(expected);
});
