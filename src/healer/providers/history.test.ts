import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { casesOf, installWith, providerAt, storeAuth } from "../../../test/support/providers.ts";
import { findService } from "../../openclaw/service/find.ts";
import { storePath } from "../../store/location.ts";
import { openStore } from "../../store/store.ts";
import { findGateway } from "../gateway/find.ts";
import { probeModelHealth } from "./probe.ts";

vi.mock("../gateway/find.ts");
vi.mock("../../openclaw/service/find.ts");

beforeEach(() => {
  findGateway.mockResolvedValue({ state: "not_running" });
  findService.mockReturnValue(undefined);
});

const REMOTE = providerAt("https://api.invalid/v1");
const minutesAgo = (minutes) => Date.now() - minutes * 60_000;
const cases = async (install) => casesOf(await probeModelHealth(install.patient()));

/** Each event is "action class minutes-ago", in a run of its own. */
async function record(install, events) {
  const store = await openStore(install.home);
  for (const [run, event] of events.entries()) {
    const [action, failure, minutes = 1] = event.split(" ");
    const row = { at: minutesAgo(minutes), part: "relay", run: String(run), model: "p/m", class: failure, action };
    await store.insertInto("journal").values(row).execute();
  }
  await store.destroy();
  return install;
}

describe("the journal", () => {
  test.for([
    [["answer", "pass billing"], ["quota-exhausted"]],
    [["pass auth 300"], ["key-rejected"]],
    [["pass auth 400"], []],
    [["pass billing", "answer"], []],
    [["pass billing", "pass overflow", "cancel"], ["quota-exhausted"]],
    [["pass model_unavailable"], ["model-unavailable"]],
    [["give_up overloaded"], ["provider-outage"]],
    [["give_up overloaded 20"], []],
    [["give_up unreachable"], ["provider-unreachable?"]],
    [Array(3).fill("retry rate_limit"), []],
    [Array(4).fill("retry rate_limit"), ["rate-limited"]],
    [Array(5).fill("race stall"), []],
    [Array(2).fill("pass bad_request"), []],
    [Array(3).fill("pass bad_request"), ["model-unavailable"]],
    [Array(3).fill("pass content_policy"), []],
  ])("%j gives %j", async ([events, expected]) => {
    expect(await cases(await record(installWith({ p: REMOTE }), events))).toEqual(expected);
  });

  test.for([
    ["config", ({ install }) => utimesSync(install.configFile, new Date(), new Date())],
    [".env", ({ install }) => writeFileSync(join(install.stateDir, ".env"), "")],
    [
      "stored key",
      (install) =>
        storeAuth(install, "store", { profiles: { a: { type: "api_key", provider: "p", key: "new" } } }, Date.now()),
    ],
  ])("a change of the %s ends a finding", async ([, change]) => {
    const install = await record(installWith({ p: { ...REMOTE, apiKey: undefined } }), ["pass auth"]);
    storeAuth(install, "store", { profiles: { a: { type: "api_key", provider: "p", key: "old" } } });
    expect(await cases(install)).toEqual(["key-rejected"]);
    change(install);
    expect(await cases(install)).toEqual([]);
  });

  test("an outage that a fallback covers is a warning", async () => {
    const install = installWith({ p: REMOTE, q: REMOTE }, { model: { primary: "p/m", fallbacks: ["q/m"] } });
    expect(await cases(await record(install, ["hand_over overloaded"]))).toEqual(["provider-outage?"]);
  });

  test("no file is made, and a broken store is no evidence", async () => {
    const install = await record(installWith({ p: REMOTE }), ["pass auth"]);
    storeAuth(install, "state", {});
    const patient = install.patient();
    const before = readdirSync(install.env.HOME, { recursive: true });
    await probeModelHealth(patient);
    expect(readdirSync(install.env.HOME, { recursive: true })).toEqual(before);
    writeFileSync(storePath(install.home), "not a database");
    expect(await cases(install)).toEqual([]);
  });
});

describe("OpenClaw's cooldowns", () => {
  const billing = (minutes) => ({
    lastFailureAt: minutesAgo(minutes),
    disabledUntil: minutesAgo(minutes - 10),
    disabledReason: "billing",
  });

  test("a key in the config counts while it is locked", async () => {
    const install = installWith({ p: REMOTE });
    storeAuth(install, "state", { usageStats: { "inline-api-key:p": billing(1) } });
    const [finding] = await probeModelHealth(install.patient());
    expect(finding).toMatchObject({ case: "quota-exhausted", advice: { en: expect.stringMatching(/aside until/) } });
    storeAuth(install, "state", { usageStats: { "inline-api-key:p": billing(11) } });
    expect(await cases(install)).toEqual([]);
  });

  test("stored keys count when all have failed for this model", async () => {
    const install = installWith({ p: { ...REMOTE, apiKey: "a" } });
    const login = { type: "oauth", provider: "p" };
    storeAuth(install, "store", { profiles: { a: login, b: login } });
    const throttled = { lastFailureAt: minutesAgo(1), cooldownUntil: minutesAgo(-1), cooldownReason: "rate_limit" };
    for (const [b, expected] of [
      [{ errorCount: 0 }, []],
      [{ ...throttled, cooldownModel: "other" }, []],
      [{ ...throttled, cooldownModel: "m" }, ["rate-limited"]],
    ]) {
      storeAuth(install, "state", { usageStats: { a: billing(30), b } });
      expect(await cases(install)).toEqual(expected);
    }
  });
});

describe("a missing key", () => {
  const keyless = { ...REMOTE, apiKey: undefined };
  const reference = { ...REMOTE, apiKey: { source: "env", provider: "default", id: "MY_KEY" } };

  test.for([
    ["a custom provider", { p: keyless }, {}, ["key-missing"]],
    ["a plugin's provider", {}, { model: "acme/m" }, ["key-missing"]],
    ["a built-in provider", {}, { model: "deepseek/m" }, ["key-missing"]],
    ["a reference to an unset variable", { p: reference }, {}, ["key-missing"]],
    ["its variable is set", {}, { model: "acme/m", env: { ACME_API_KEY: "k" } }, []],
    ["a local model", { p: { ...keyless, baseUrl: "http://192.168.1.5:8000/v1" } }, {}, []],
    ["a header that may be the key", { p: { ...keyless, headers: { "x-token": "k" } } }, {}, []],
    ["a login", {}, { model: "anthropic/m", auth: { profiles: { a: { provider: "anthropic", mode: "oauth" } } } }, []],
    ["a provider that signs its own requests", { "amazon-bedrock": keyless }, { model: "amazon-bedrock/m" }, []],
  ])("%s", async ([, providers, options, expected]) => {
    expect(await cases(installWith(providers, options))).toEqual(expected);
  });

  test("is no fault where the gateway may have variables that are not known", async () => {
    const install = installWith({}, { model: "acme/m" });
    findService.mockReturnValue({ environment: {} });
    expect(await cases(install)).toEqual([]);
    findService.mockReturnValue(undefined);
    findGateway.mockResolvedValue({ state: "ready" });
    expect(await cases(install)).toEqual([]);
  });

  test("is no fault where the auth store cannot be read", async () => {
    const install = installWith({ p: keyless });
    writeFileSync(join(install.install.stateDir, "state/openclaw.sqlite"), "not a database");
    expect(await cases(install)).toEqual([]);
  });
});
