import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import JSON5 from "json5";
import { afterAll, describe, expect, test } from "vitest";
import { changed, configPatient, OPENCLAW, SAMPLE } from "../../../test/support/config-patient.ts";
import { redact } from "../../journal/redact.ts";
import { walk } from "../../openclaw/config/path.ts";
import { renameAt } from "../../openclaw/config/rearrange.ts";
import { replaceAt } from "../../openclaw/config/splice.ts";
import { previewFix } from "./diff.ts";
import { saveGoodConfig } from "./snapshots.ts";

const install = configPatient();
afterAll(install.remove);

const sample = (...pairs) => changed(SAMPLE, ...pairs);
const withTop = (member, text = SAMPLE) => changed(text, "  tools: {", `  ${member},\n  tools: {`);
const withAgents = (member) => sample("    defaults: {", `    ${member},\n    defaults: {`);
const withModel = (ref) => sample('"acme/falcon-large"', JSON.stringify(ref));
const commentsOf = (text) => text.match(/\/\/ .*|\/\* .*?\*\//g).toSorted();
const casesOf = (findings) => findings.map((one) => (one.isWarning ? `warning ${one.case}` : one.case));

async function healed(text, earlier) {
  await install.write(text, earlier);
  expect(await install.heal()).toEqual([]);
  return install.data();
}

async function untouched(text, earlier) {
  await install.write(text, earlier);
  const findings = await install.heal();
  expect(install.read()).toBe(text);
  return findings;
}

/** As OpenClaw leaves it after a start. */
async function setAside(text) {
  await install.write(SAMPLE);
  writeFileSync(`${install.file}.bak`, SAMPLE);
  writeFileSync(`${install.file}.clobbered.2027-01-04T10-00-00-000Z`, text);
}

describe.skipIf(!OPENCLAW)("a config that OpenClaw has replaced with its backup", () => {
  const withoutMode = (...pairs) => sample('    mode: "local",\n', "", ...pairs);

  test("comes back with its edits, unless the owner has edited the backup since", async () => {
    await setAside(withoutMode("bought in May", "bought in June", '"30m"', '"2h"'));
    expect(await install.heal()).toEqual([]);
    expect(install.read()).toMatch(/mode: "local"[\s\S]*bought in June[\s\S]*"2h"/);
    writeFileSync(install.file, sample('"30m"', '"3h"'));
    expect(await install.probe()).toEqual([]);
  });

  test.each([
    ["is a stub", "{ update: { channel: 'beta' } }"],
    ["opens access", withoutMode('"loopback"', '"lan"')],
    ["is invalid", withoutMode("18790", "true")],
  ])("is only named if it %s", async (_, text) => {
    await setAside(text);
    expect([casesOf(await install.heal()), install.read()]).toEqual([["warning config-set-aside"], SAMPLE]);
  });
});

describe.skipIf(!OPENCLAW)("with OpenClaw's validator", () => {
  test.each([
    ["the sample", SAMPLE],
    ["a BOM and CRLF", `\ufeff${SAMPLE.replaceAll("\n", "\r\n")}`],
    ["a built-in provider", withModel("anthropic/claude-sonnet-4-6")],
    ["a provider that is installed on demand", withModel("moonshot/kimi-k2.5")],
    ["a bare id", withModel("falcon-large")],
    ["a login", withModel("acme/falcon-large@work")],
    [
      "an alias",
      sample(
        'model: { primary: "acme/falcon-large" }',
        'model: "big", models: { "acme/falcon-large": { alias: "big" }, "acme/*": {} }',
      ),
    ],
    ["a list of agents", withAgents('list: [{ id: "main", default: true }, { id: "work" }]')],
    [
      "a variable that the config sets",
      withTop('env: { vars: { KEY: "k" } }', sample("provider-secret", "$\u007bKEY}")),
    ],
  ])("finds nothing in %s", async (_, text) => {
    expect(await untouched(text)).toEqual([]);
    expect(readdirSync(install.stateDir)).toEqual(["openclaw.json"]);
  });

  test.each([
    ["a misspelt key", "port:", "prot:"],
    ["a misspelt section", "gateway:", "gatway:"],
    ["snake case", "baseUrl", "base_url"],
    ["another program's word", "baseUrl", "endpoint"],
    ["a key in a union", "primary", "primay"],
    ["a key in a list", "contextWindow", "ContextWindows"],
    ["a misspelt allow list", "allowFrom", "alowFrom"],
    ["a misspelt deny list", "deny:", "dney:"],
    ["a misspelt secret", "botToken", "token"],
    ["a misspelt channel", "telegram", "telegarm"],
    ["a number in quotes", "18790", '"18790"'],
    ["a switch in quotes", "enabled: true", 'enabled: "true"'],
    ["a string for a list", '["1001"]', '"1001"'],
    ["a list in a string", '["browser", "canvas"]', '"browser, canvas"'],
    ["a misspelt choice", '"local"', '"Locl"'],
    ["a misspelt policy", '"allowlist"', '"allowlsit"'],
    ["another word for a policy", '"allowlist"', '"whitelist"'],
    ["a misspelt API", "openai-completions", "openai-completion"],
    ["a retired choice", "openai-completions", "openai"],
    ["a host for a choice", '"loopback"', '"localhost"'],
    ["an address for a choice", '"loopback"', '"127.0.0.1"'],
    ["an IPv6 address for a choice", '"loopback"', '"::1"'],
    ["an address with no scheme", "http://127", "127"],
    ["an address in full-width characters", "http://127.0.0.1:9100/v1", "\u3000“http：//127.0.0.1:9100/v1”。"],
    ["a duration in words", '"30m"', '"30 minutes"'],
    ["a misspelt provider", "acme/", "acem/"],
    ["a misspelt model", "acme/falcon-large", "acme/falcon-lrage"],
    ["a provider that never was", "acme/", "nowhere/"],
    ["a brace that only the schema can place", '"gateway-secret" },', '"gateway-secret",'],
    ["several at once", "port: 18790,", 'prot: "18790"', '"local"', "“local”", "apiKey", "api_key"],
  ])("gives back the very text after %s", async (_, ...pairs) => {
    await healed(sample(...pairs));
    expect(install.read()).toBe(SAMPLE);
  });

  test.each([
    [
      "a key one level too high",
      '        // bought in May\n        baseUrl: "http://127.0.0.1:9100/v1",\n',
      "",
      "    providers: {",
      '    // bought in May\n    baseUrl: "http://127.0.0.1:9100/v1",\n    providers: {',
    ],
    ["a token outside auth", ', token: "gateway-secret" },', ' },\n    token: "gateway-secret",'],
    [
      "a model outside the defaults",
      '      model: { primary: "acme/falcon-large" },\n',
      "",
      "    defaults: {",
      '    model: { primary: "acme/falcon-large" },\n    defaults: {',
    ],
    [
      "a dotted key",
      "    port: 18790, // not the default\n",
      "",
      "  tools: {",
      '  "gateway.port": 18790, // not the default\n  tools: {',
    ],
    ["a channel at the top", "  channels: {\n", "", "    },\n  },\n}", "    },\n}"],
    ["a provider outside providers", "    providers: {\n", "", "      },\n    },\n  },\n  /*", "      },\n  },\n  /*"],
    [
      "a key beside its provider",
      '        apiKey: "provider-secret",\n',
      "",
      "      acme: {",
      '      apiKey: "provider-secret",\n      acme: {',
    ],
    ["a token for its section", '{ mode: "token", token: "gateway-secret" }', '"gateway-secret"'],
    ["no gateway.mode", '    mode: "local",\n', ""],
    ["no default model", '      model: { primary: "acme/falcon-large" },\n', ""],
  ])("gives back the data and the comments after %s", async (_, ...pairs) => {
    expect(await healed(sample(...pairs))).toEqual(JSON5.parse(SAMPLE));
    expect(commentsOf(install.read())).toEqual(commentsOf(SAMPLE));
  });

  test("a mutated config comes back with the same data and comments, or is left for the owner", async () => {
    const members = [...walk(JSON5.parse(SAMPLE))].filter(({ path }) => typeof path.at(-1) === "string");
    const respelt = (change) => (path, _, at) =>
      renameAt(SAMPLE, path, change(path.at(-1), at % (path.at(-1).length - 1)));
    const slips = [
      respelt((key, at) => key.slice(0, at) + key.slice(at + 1)),
      respelt((key, at) => key.slice(0, at) + key[at + 1] + key[at] + key.slice(at + 2)),
      respelt((key) => key.replace(/[A-Z]/g, "_$&").toUpperCase()),
      (path, value) => replaceAt(SAMPLE, path, typeof value === "string" ? [value] : JSON.stringify(value)),
    ];
    let repaired = 0;
    for (const [{ path, value }, slip, at] of await fc.sample(
      fc.tuple(fc.constantFrom(...members), fc.constantFrom(...slips), fc.nat()),
      { seed: 4, numRuns: 30 },
    )) {
      const text = slip(path, value, at);
      await install.write(text);
      await install.heal();
      if (install.read() === text) continue;
      repaired++;
      expect(install.data(), text).toEqual(JSON5.parse(SAMPLE));
      if (typeof value !== "object") expect(commentsOf(install.read())).toEqual(commentsOf(SAMPLE));
    }
    expect(repaired).toBeGreaterThan(24);
  });

  test.each(["unknownKey: true", "fancyModeEnabled: true", "_comment: 'allow nobody'"])(
    "comments out %s",
    async (member) => {
      expect(await healed(withTop(member))).toEqual(JSON5.parse(SAMPLE));
    },
  );

  test("comments out a key that has no reading", async () => {
    await healed(withTop("wallpaper: {\n    colour: 'red', // nice\n  }"));
    expect(install.read()).toBe(
      changed(SAMPLE, "  tools: {", "  // wallpaper: {\n  //   colour: 'red', // nice\n  // },\n  tools: {"),
    );
  });

  test("moves a retired key as OpenClaw would, with its comment and its variable", async () => {
    const text = sample(
      "      heartbeat:",
      '      memorySearch: { enabled: false /* slow */, model: "$\u007bHOME}" },\n      heartbeat:',
    );
    expect((await healed(text)).memory).toEqual({ search: { enabled: false, model: "$\u007bHOME}" } });
    expect(install.read()).toContain("/* slow */");
  });

  test("gives a port that is out of range its last good value, and does not call it retired", async () => {
    await healed(sample("18790", "187900"), SAMPLE);
    expect(install.read()).toBe(SAMPLE);
  });

  test("names a secret's key so that the sentence survives redaction", async () => {
    const [{ detail }] = await untouched(sample("port:", 'secret: "s3cret-value", port:'));
    expect([redact(detail.en), redact(detail.zh)]).toEqual([detail.en, detail.zh]);
  });

  test("leaves to OpenClaw what it moves into its database", async () => {
    expect(casesOf(await untouched(withTop('cron: { store: "~/jobs.json" }')))).toEqual(["warning config-unknown-key"]);
  });

  test("keeps every digit of an id that was written as a number", async () => {
    const text = sample(
      "  channels: {",
      '  channels: {\n    discord: { enabled: false, token: "t", applicationId: 1234567890123456789 },',
    );
    expect((await healed(text)).channels.discord.applicationId).toBe("1234567890123456789");
  });

  test("gives a value with no reading its last good one", async () => {
    await healed(sample("18790", '"default"', "128000", "64000"), SAMPLE);
    expect(install.read()).toBe(sample("128000", "64000"));
  });

  test.each(["", "name: null, ", 'name: "", '])("names a model by its id, given %j", async (name) => {
    await healed(sample('name: "Falcon", ', name));
    expect(install.data().models.providers.acme.models[0].name).toBe("falcon-large");
  });

  test("checks a plugin's settings against its own schema", async () => {
    const text = withTop('plugins: { entries: { "memory-core": { config: { dreaming: { enabled: "false" } } } } }');
    expect((await healed(text)).plugins.entries["memory-core"].config).toEqual({ dreaming: { enabled: false } });
  });

  describe("plain readings", () => {
    const offersOf = ({ fixes }) => fixes.map(({ actions }) => actions[0].value);
    const withAddress = (address) => sample("http://127.0.0.1:9100/v1", address);
    const withSandbox = (value) => sample("      heartbeat:", `      sandbox: ${value},\n      heartbeat:`);

    test("a public name gets https, and a private one is asked about", async () => {
      expect((await healed(withAddress("api.acme.example/v1"))).models.providers.acme.baseUrl).toBe(
        "https://api.acme.example/v1",
      );
      expect((await untouched(withAddress("nas.local:80"))).map(offersOf)).toEqual([
        ["https://nas.local:80", "http://nas.local:80"],
      ]);
    });

    test.each(["http://api.acme.example/v1", "https://other.example/v1"])("a key does not go to %s", async (value) => {
      await install.write(withAddress("api.acme.example/v1"));
      const path = ["models", "providers", "acme", "baseUrl"];
      await expect(install.apply({ do: "config.set", path, value })).rejects.toThrow("Refused");
    });

    test.each(["https://acme.example/模型", "local://acme", "acme-cli"])("%s is left alone", async (address) => {
      expect(await untouched(withAddress(address))).toEqual([]);
    });

    test("the address of a provider that is not in use is only a warning", async () => {
      const text = changed(withAddress("acme.example"), "acme/falcon-large", "anthropic/claude-sonnet-4-6");
      expect(casesOf(await untouched(text))).toEqual(["warning config-provider-address"]);
    });

    test("spaces, which OpenClaw trims, are only a warning", async () => {
      expect(casesOf(await untouched(withAddress(" https://acme.example/v1 ")))).toEqual([
        "warning config-provider-address",
      ]);
    });

    test("every interface is offered, and never chosen", async () => {
      const [finding] = await untouched(sample('"loopback"', '"0.0.0.0"'), sample('"loopback"', '"lan"'));
      expect([finding.isWarning, offersOf(finding)]).toEqual([undefined, ["lan", "loopback"]]);
      await install.apply(...finding.fixes[0].actions);
      expect(await install.probe()).toEqual([]);
    });

    test("a sandbox is switched on, and off only by the owner", async () => {
      expect((await healed(withSandbox(true))).agents.defaults.sandbox).toEqual({ mode: "all" });
      expect((await untouched(withSandbox(false))).map(offersOf)).toEqual([[{ mode: "off" }]]);
    });

    test("a bare token stays out of the diff, and a word is no token", async () => {
      const withAuth = (text) => sample('{ mode: "token", token: "gateway-secret" }', JSON.stringify(text));
      await install.write(withAuth("gateway-secret"));
      const [{ fixes }] = await install.probe();
      expect(previewFix(install.patient(), fixes[0].actions)).not.toContain("gateway-secret");
      await untouched(withAuth("disabled"));
    });
  });

  test("passes on the validator's warnings", async () => {
    expect(await untouched(sample('"allowlist"', '"open"'))).toMatchObject([
      { case: "config-warning", isWarning: true, detail: { en: expect.stringContaining("all DMs will be dropped") } },
    ]);
  });

  test.each(["sk-proj-Zq81mNvB4tYx0aLw92Kd", "acme/sk-Zq81mNvB4tYx0aLw92Kd", "provider-secret"])(
    "the key %s in place of a model is a fault, which is not quoted",
    async (key) => {
      const findings = await untouched(withModel(key));
      expect([casesOf(findings), findings[0].fixes[0].needsOwner]).toEqual([["config-model-name"], expect.anything()]);
      expect(JSON.stringify(findings) + previewFix(install.patient(), findings[0].fixes[0].actions)).not.toContain(
        key.slice(-12),
      );
    },
  );

  describe("never guesses its way to wider access", () => {
    test.each([
      ['"allowlist"', '"opne"', { enabled: false }],
      ['"allowlist"', '"friends"', { enabled: false }],
      ['allowFrom: ["1001"]', 'allowFrom: ["1001"], onlyUsers: ["7"]', { enabled: false }],
      ['allowFrom: ["1001"]', 'alowFrom: ["*"]', { enabled: false }],
      ['["1001"]', "{ id: 1 }", { enabled: false }],
    ])("in a channel: %s as %s", async (good, bad, expected) => {
      const { telegram } = (await healed(sample(good, bad))).channels;
      expect(telegram).toMatchObject({ ...expected, botToken: "123456:bot-secret" });
      expect(telegram.allowFrom ?? []).not.toContain("*");
      expect(install.read()).toContain(bad.split(", ").at(-1));
    });

    test.each([
      ['mode: "token"', 'mode: "nnoe"'],
      ["deny:", "forbidden:"],
      ["deny:", "禁止:"],
      ['["browser", "canvas"]', "{ browser: true }"],
      ["      heartbeat:", '      sandbox: { mode: "strict" },\n      heartbeat:'],
      ["    deny:", '    exec: { security: "ful" },\n    deny:'],
      ["    deny:", "    elevated: { enabeld: true },\n    deny:"],
    ])("elsewhere: %s as %s", async (good, bad) => {
      const [finding] = await untouched(sample(good, bad));
      expect(finding).toMatchObject({ blocksStart: true, advice: expect.anything() });
      expect(finding.fixes.length).toBeGreaterThan(0);
    });

    test("a pasted snippet does not put the section of the same name out of force", async () => {
      const [{ fixes }] = await untouched(`${SAMPLE}{\n  tools: { profile: "coding" }\n}\n`);
      expect(fixes[0].needsOwner.en).toContain("tools is written twice");
    });

    test("a section that was written twice before does not hold up a repair", async () => {
      const twice = withTop('tools: { profile: "coding" }');
      await healed(changed(twice, "18790,", "18790"), twice);
      expect(install.read()).toBe(twice);
    });

    test("a channel with no plugin keeps its section", async () => {
      await install.write(sample("  channels: {", '  channels: {\n    pigeon: { token: "t" },'));
      expect(casesOf(await install.heal())).toEqual(["warning config-warning"]);
      expect(install.data().channels.pigeon).toEqual({ token: "t" });
    });
  });

  describe("models", () => {
    const twoModels = sample("models: [\n", 'models: [\n          { id: "falcon-small", name: "s" },\n');

    test.each(["acme/falcon-large-2", "acme/eagle"])("%s may be served, though it is not listed", async (ref) => {
      expect(casesOf(await untouched(withModel(ref)))).toEqual(["warning config-model-name"]);
    });

    test("offers the configured models for one that has no reading", async () => {
      const [finding] = await untouched(withModel("nowhere/nothing"));
      expect(finding.fixes.map(({ actions }) => actions[0].value)).toEqual(["acme/falcon-large"]);
    });

    test("chooses no default among several, unless one was the default before", async () => {
      const without = changed(twoModels, '      model: { primary: "acme/falcon-large" },\n', "");
      expect(casesOf(await untouched(without))).toEqual(["warning config-model-missing"]);
      expect((await healed(without, twoModels)).agents.defaults.model.primary).toBe("acme/falcon-large");
    });
  });

  describe("agents", () => {
    test("leaves a shared folder to the agent whose own it is", async () => {
      const entries = 'entries: { main: { default: true }, work: { agentDir: "~/.openclaw/agents/main/agent" } }';
      const text = withAgents(entries.replace("~", install.ward.install.userHome));
      expect((await healed(text)).agents.entries).toEqual({ main: { default: true }, work: {} });
    });

    test("asks who keeps a folder that both may have used", async () => {
      const text = withAgents('entries: { a: { default: true, agentDir: "~" }, b: { agentDir: "~" } }');
      expect(await untouched(text)).toMatchObject([{ case: "agent-dir-shared", fixes: [{}, {}] }]);
    });

    test.each([
      ['list: [{ id: "main", default: true }, { id: "work", nmae: "W" }]', "nmae", "name"],
      ['entries: { main: { default: "true" }, work: {} }', '"true"', "true"],
      ['entries: [{ id: "main" }]', "entries", "list"],
    ])("mends %s", async (roster, bad, good) => {
      await healed(withAgents(roster));
      expect(install.read()).toBe(withAgents(roster.replace(bad, good)));
    });

    test("corrects a binding's agent, and sends no chat to another one unasked", async () => {
      const bound = (id) =>
        withTop(
          `bindings: [{ agentId: "${id}", match: { channel: "telegram" } }]`,
          withAgents("entries: { main: { default: true }, family: {} }"),
        );
      await healed(bound("famly"));
      expect(install.read()).toBe(bound("family"));
      expect(casesOf(await untouched(bound("guests")))).toEqual(["agent-binding-unknown"]);
    });
  });

  test("takes out a plugin's path that is gone, unless the config needs that plugin", async () => {
    const text = withTop('plugins: { load: { paths: ["~/gone"] } }');
    expect((await healed(text)).plugins.load.paths).toEqual([]);
    const needed = changed(text, "  channels: {", "  channels: {\n    pigeon: {},");
    expect(await untouched(needed)).toMatchObject([{ case: "plugin-path-gone", fixes: [] }]);
  });

  test("names a variable that is missing, as a warning if the gateway may have it", async () => {
    const text = sample("provider-secret", "$\u007bACME_KEY}");
    expect(await untouched(text)).toMatchObject([
      { case: "config-variable-missing", subject: "ACME_KEY", isWarning: false },
    ]);
    expect(await untouched(withTop("env: { shellEnv: { enabled: true } }", text))).toMatchObject([{ isWarning: true }]);
  });

  describe("a variable that has just taken a key's place", () => {
    const envFile = join(install.stateDir, ".env");
    const using = (name, ...pairs) => sample("provider-secret", `$\u007b${name}}`, ...pairs);

    test("is set to that key, and the edit stays", async () => {
      await install.write(using("ACME_KEY"), SAMPLE);
      writeFileSync(envFile, "# mine\r\nA=1");
      expect(JSON.stringify(await install.probe())).not.toContain("provider-secret");
      expect([await install.heal(), install.read()]).toEqual([[], using("ACME_KEY")]);
      expect(install.read(envFile)).toBe("# mine\r\nA=1\r\nACME_KEY=provider-secret\r\n");
      expect(statSync(envFile).mode & 0o077).toBe(0);
    });

    test("is offered it if others read that name", async () => {
      const asOpenAi = (text) => changed(text, "acme: {", "openai: {", '"acme/', '"openai/');
      for (const [text, earlier] of [
        [using("GH_TOKEN"), SAMPLE],
        [asOpenAi(using("OPENAI_API_KEY")), asOpenAi(SAMPLE)],
      ]) {
        const found = (await untouched(text, earlier)).find((one) => one.case === "config-variable-missing");
        expect([found.fixes.length, existsSync(envFile)]).toEqual([1, false]);
      }
    });

    test.each([
      ["the address has changed too", using("ACME_KEY", "127.0.0.1:9100", "other.example")],
      ["it is used elsewhere too", using("ACME_KEY", "123456:bot-secret", "$\u007bACME_KEY}")],
      ["it names no key", using("NODE_OPTIONS")],
      ["it is the gateway's own login", sample("gateway-secret", "$\u007bACME_KEY}")],
      ["the owner has commented it out", using("ACME_KEY"), "# ACME_KEY=leaked\n"],
      ["the owner has left it empty", using("ACME_KEY"), "ACME_KEY=\n"],
    ])("is not set, whoever asks, if %s", async (_, text, variables = "") => {
      await install.write(text, SAMPLE);
      writeFileSync(envFile, variables);
      const [{ subject, fixes }] = await install.probe();
      await expect(install.apply({ do: "config.variable", variable: subject })).rejects.toThrow(/not replaced/);
      expect([fixes, install.read(envFile)]).toEqual([[], variables]);
    });

    test("gets no key from an older snapshot", async () => {
      await install.write(using("ACME_KEY"), using("ACME_KEY"));
      writeFileSync(`${install.file}.bak`, SAMPLE);
      utimesSync(`${install.file}.bak`, 1, 1);
      expect(await install.probe()).toMatchObject([{ subject: "ACME_KEY", fixes: [] }]);
    });
  });

  test("repairs an included file where it is", async () => {
    const part = join(install.stateDir, "tools.json5");
    const text = sample('{\n    deny: ["browser", "canvas"],\n  }', '{ $include: "./tools.json5" }');
    await install.write(changed(text, "tools:", "tols:"));
    writeFileSync(part, '{ dney: ["browser"] profile: "codng" }');
    expect(await install.heal()).toEqual([]);
    expect([install.read(), install.read(part)]).toEqual([text, '{ deny: ["browser"], profile: "coding" }']);

    await saveGoodConfig(install.patient());
    writeFileSync(install.file, changed(text, "18790", "18791"));
    rmSync(part);
    expect(await install.heal()).toEqual([]);
    expect([install.data().gateway.port, existsSync(part)]).toEqual([18791, true]);
  });

  test.each([
    ["UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le"), SAMPLE],
    ["big-endian UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le").swap16(), SAMPLE],
    [
      "GBK",
      Buffer.from('{ gateway: { mode: "local" } } // \xce\xd2\xb5\xc4\xc5\xe4\xd6\xc3', "latin1"),
      '{ gateway: { mode: "local" } } // 我的配置',
    ],
    [
      "Windows-1252",
      Buffer.from('{ gateway: { mode: "local" } } // für Müller', "latin1"),
      '{ gateway: { mode: "local" } } // für Müller',
    ],
  ])("saves %s as UTF-8", async (_, bytes, text) => {
    await healed(bytes);
    expect(install.read()).toBe(text);
  });

  describe("a file that is past repair", () => {
    const upTo = (text) => SAMPLE.slice(0, SAMPLE.indexOf(text));
    const RUINS = [
      ["empty", ""],
      ["{}", "{}"],
      ["zeros", Buffer.alloc(300)],
      ["binary", Buffer.from(Array.from({ length: 300 }, (_, at) => (at * 37) % 256))],
      ["an error page", "<html>502 Bad Gateway</html>"],
      ["cut in a string", upTo("secret")],
      ["cut in a character", Buffer.from(upTo("世界")).subarray(0, -1)],
      ["cut after a line", upTo("      allowFrom")],
      ["cut after a section", upTo("  tools")],
    ];

    test.each(RUINS)("%s: is restored, and kept", async (_, content) => {
      await healed(content, SAMPLE);
      expect(install.read()).toBe(SAMPLE);
      const kept = readdirSync(install.stateDir).filter((name) => name.includes(".broken-"));
      expect(kept.map((name) => readFileSync(join(install.stateDir, name)))).toEqual(
        content.length ? [Buffer.from(content)] : [],
      );
    });

    test("is never closed into a smaller config", async () => {
      expect(await untouched(upTo("      allowFrom"))).toMatchObject([{ case: "config-ruined", fixes: [] }]);
      await expect(install.apply({ do: "config.punctuate", file: install.file })).rejects.toThrow();
    });

    test("a last brace that is missing is no cut", async () => {
      const edited = sample("18790", "18791");
      await healed(edited.replace(/\}\n$/, ""), SAMPLE);
      expect(install.read()).toBe(edited);
    });

    test("comes back from the newest of OpenClaw's backups that is valid", async () => {
      await install.write("");
      writeFileSync(`${install.file}.last-good`, SAMPLE);
      writeFileSync(`${install.file}.bak`, sample("port:", "prot:"));
      rmSync(install.file);
      const [{ fixes }] = await install.probe();
      expect(previewFix(install.patient(), fixes[0].actions)).toMatch(/^\+ +apiKey: "\*\*\*",$/m);
      expect(await install.heal()).toEqual([]);
      expect(install.read()).toBe(SAMPLE);
    });

    test("one that is only hard to read keeps its edits until the owner says", async () => {
      const text = sample("    port:", "<<<<<<< ours\n    port: 1,\n=======\n    port: 2,\n>>>>>>> theirs\n    port:");
      const [{ fixes }] = await untouched(text, SAMPLE);
      expect(fixes.at(-1).actions[0].do).toBe("config.restore");
    });
  });

  test("keeps 20 snapshots, and none of a config that OpenClaw refuses", async () => {
    const count = () => readdirSync(join(install.ward.home, "good-configs"), { recursive: true }).length - 1;
    await install.write(sample("port:", "prot:"), SAMPLE);
    await saveGoodConfig(install.patient());
    expect(count()).toBe(1);
    for (let edit = 0; edit < 22; edit++) {
      writeFileSync(install.file, `${SAMPLE}// ${edit}`);
      await saveGoodConfig(install.patient());
    }
    expect(count()).toBe(20);
  });

  test("does not blame the config for a corrupt state database", async () => {
    await install.write(sample("18790", "18799"));
    mkdirSync(join(install.stateDir, "state"));
    mkdirSync(join(install.stateDir, "extensions"));
    writeFileSync(join(install.stateDir, "state/openclaw.sqlite"), "not a database".repeat(500));
    expect(await install.probe()).toEqual([]);
  });
});

describe("with another OpenClaw", () => {
  function standIn(script) {
    const root = join(install.ward.install.userHome, `openclaw-${script.length}`);
    mkdirSync(root, { recursive: true });
    writeFileSync(join(root, "openclaw.mjs"), script);
    return configPatient({ root, version: "0", entry: join(root, "openclaw.mjs") });
  }

  test("one that cannot run gives a warning, and syntax is still repaired", async ({ onTestFinished }) => {
    const other = standIn("process.exit(1)");
    onTestFinished(other.remove);
    await other.write(sample("18790,", "18790"));
    expect(casesOf(await other.heal())).toEqual(["warning config-unchecked"]);
    expect(other.read()).toBe(SAMPLE);
  });

  test("one with other modules is asked through its commands", async ({ onTestFinished }) => {
    const other = standIn(`import { readFileSync } from "node:fs";
      const issues = readFileSync(process.env.OPENCLAW_CONFIG_PATH, "utf8").includes("prot") ? [{ path: "gateway", message: 'Unrecognized key: "prot"' }] : [];
      const schema = { properties: { gateway: { properties: { port: { type: "number" } } } } };
      console.log(JSON.stringify(process.argv[3] === "schema" ? schema : { valid: issues.length === 0, issues }));`);
    onTestFinished(other.remove);
    await other.write(sample("port:", "prot:"));
    expect(await other.heal()).toEqual([]);
    expect(other.read()).toBe(SAMPLE);
  });
});
