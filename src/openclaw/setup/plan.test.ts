import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import JSON5 from "json5";
import { expect, onTestFinished, test } from "vitest";
import { readRoutes } from "../../config/routes.ts";
import { findInstall } from "../install.ts";
import { findSetUpInstall } from "../set-up-install.ts";
import { applyPlan } from "./apply.ts";
import { assertFitsRelease, releaseWarning } from "./fits-release.ts";
import { planSetup, planUninstall } from "./plan.ts";

const CONFIG = `{
  // 我的网关, old key: SECRET-1
  gateway: { auth: { token: "SECRET-2" } },
  models: {
    providers: {
      acme: {
        apiKey: 'SECRET-3', /* SECRET-4 */
        baseUrl: 'https://llm.example.com/v1', // the fast one
        headers: { auth: "SECRET-5", id: "SECRET-8" },
        models: [{ id: "m", name: "m" }],
      },
    },
  },
  agents: { defaults: { model: { primary: "acme/m", fallbacks: ["anthropic/claude-opus-5"] } } },
}
`;

function createUser(text = CONFIG, { profile, folder, env: extraEnv } = {}) {
  const HOME = folder ?? fs.mkdtempSync(join(tmpdir(), "clawmend-"));
  onTestFinished(() => fs.rmSync(HOME, { recursive: true, force: true }));
  const env = { HOME, ...extraEnv };
  const target = {
    home: join(HOME, ".clawmend"),
    install: findInstall(profile, env),
    env,
    packageRoot: "/opt/clawmend",
  };
  const file = target.install.configFile;
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  const run = (planner) => (changes) => {
    const plan = planner({ ...target, ...changes });
    return { ...plan, backup: plan.pending ? applyPlan(target, plan) : undefined };
  };
  const read = () => fs.readFileSync(file, "utf8");
  return {
    ...target,
    file,
    read,
    data: () => JSON5.parse(read()),
    acme: () => JSON5.parse(read()).models.providers.acme,
    edit: (from, to) => fs.writeFileSync(file, read().replace(from, to)),
    setup: run(planSetup),
    uninstall: run(planUninstall),
  };
}

test.each([
  ["JSON5", CONFIG],
  ["a BOM and CRLF", `\uFEFF${CONFIG.replaceAll("\n", "\r\n")}`],
  ["one line", JSON.stringify(JSON5.parse(CONFIG))],
])("with %s, a second setup changes nothing and uninstall gives back every byte", (_, text) => {
  const user = createUser(text);
  const { backup } = user.setup();
  expect(user.acme()).toMatchObject({ baseUrl: "http://127.0.0.1:18740/r/acme-eaefbfb7/v1", timeoutSeconds: 3600 });
  expect(fs.readFileSync(join(backup, "1-openclaw.json"), "utf8")).toBe(text);
  expect(user.setup().pending).toBe(false);
  user.uninstall();
  expect(user.read()).toBe(text);
  expect(user.uninstall().pending).toBe(false);
});

test("no secret is in the diff, the routes or the receipt", () => {
  const user = createUser(JSON.stringify(JSON5.parse(CONFIG)).replace("{", "{ /* SECRET-6 */ // SECRET-7\n"));
  const plan = user.setup();
  expect(plan.diff).toContain("llm.example.com");
  expect(JSON.stringify([plan.diff, plan.routes, plan.receipt, createUser().setup().diff])).not.toContain("SECRET");
});

test("the mode and a symlink are kept", () => {
  const user = createUser();
  const real = join(user.install.userHome, "dotfiles.json");
  fs.renameSync(user.file, real);
  fs.symlinkSync(real, user.file);
  fs.chmodSync(real, 0o640);
  user.setup();
  expect(fs.lstatSync(user.file).isSymbolicLink()).toBe(true);
  expect(fs.statSync(real).mode & 0o777).toBe(0o640);
  expect(fs.readFileSync(real, "utf8")).toContain("/r/acme-eaefbfb7/v1");
});

test("the timeout leaves the user's own on top of the hold", () => {
  const user = createUser(CONFIG.replace("headers:", "timeoutSeconds: 7200, headers:"));
  fs.mkdirSync(user.home);
  fs.writeFileSync(join(user.home, "config.yaml"), "relay: { retry: { hold: 30m } }");
  user.setup();
  expect(user.acme().timeoutSeconds).toBe(9000);
  expect(readRoutes(user.home)[0]).toMatchObject({ patienceMs: 7_200_000, modelsWithFallback: ["m"] });
});

test("uninstall keeps what the user changed since, and leaves the routes served", () => {
  const user = createUser();
  user.setup();
  user.edit(/(acme: \{\s+timeoutSeconds: )3600/, "$15000");
  user.edit("entries: {", "entries: { theirs: { enabled: true },");
  user.edit("the fast one", "the slow one");
  user.uninstall();
  const expected = JSON5.parse(CONFIG);
  expected.models.providers.acme.timeoutSeconds = 5000;
  expect(user.data()).toEqual({ ...expected, plugins: { entries: { theirs: { enabled: true } } } });
  expect(user.read()).toContain("'https://llm.example.com/v1', // the slow one");
  expect(readRoutes(user.home).map(({ id, retired }) => [id, retired])).toEqual([
    ["acme-eaefbfb7", true],
    [expect.stringMatching(/^anthropic-/), true],
  ]);
});

test("a new baseUrl gets a new route, so the old key never reaches the new host", () => {
  const user = createUser();
  user.setup();
  user.edit("http://127.0.0.1:18740/r/acme-eaefbfb7/v1", "https://other.example.com/v2");
  user.setup();
  expect(user.acme().baseUrl).toBe("http://127.0.0.1:18740/r/acme-0d4fc6ac/v2");
  expect(readRoutes(user.home)[0]).toMatchObject({
    id: "acme-eaefbfb7",
    upstream: "https://llm.example.com/v1",
    retired: true,
  });
  user.uninstall();
  expect(user.read()).toBe(
    CONFIG.replace("llm.example.com/v1", "other.example.com/v2").replace(/'(https.*?)'/, '"$1"'),
  );
});

test("a new port and a moved package leave nothing of the old behind", () => {
  const user = createUser();
  user.setup();
  fs.writeFileSync(join(user.home, "config.yaml"), "relay: { port: 20000 }");
  user.setup({ packageRoot: "/moved" });
  expect(user.read()).not.toMatch(/18740|\/opt\/clawmend/);
  const [manifestFolder, ...others] = user.data().plugins.load.paths;
  expect(others).toEqual(["/moved/plugin"]);
  expect(fs.readFileSync(join(manifestFolder, "openclaw.plugin.json"), "utf8")).toContain(":20000/r/anthropic");
  user.uninstall({ packageRoot: "/moved again" });
  expect(user.read()).toBe(CONFIG);
});

test("a variable that the user gave the relay survives the next setup", () => {
  const user = createUser();
  user.setup();
  user.edit(/CLAWMEND_HOME:/g, 'NODE_EXTRA_CA_CERTS: "/ca.pem", CLAWMEND_HOME:');
  expect(user.setup().pending).toBe(false);
  user.uninstall();
  expect(user.data()).toEqual(JSON5.parse(CONFIG));
});

test("a config copied to another profile gets routes of its own", () => {
  const first = createUser();
  first.setup();
  const second = createUser(first.read(), { profile: "work", folder: first.install.userHome });
  second.setup();
  expect(second.acme().baseUrl).toContain("/r/acme-eaefbfb7-2/");
  second.uninstall();
  expect(second.acme()).toMatchObject({ baseUrl: "https://llm.example.com/v1" });
  expect(second.read()).not.toMatch(/127\.0\.0\.1|clawmend|timeoutSeconds/);
  expect(first.setup().pending).toBe(false);
});

test("a route that nobody has a record of stops both commands", () => {
  const user = createUser();
  user.setup();
  fs.rmSync(user.home, { recursive: true });
  for (const command of [user.setup, user.uninstall])
    expect(command).toThrow(/openclaw.json:\d+: models.providers.*no record/);
});

test("included files are edited where they are, and a variable in baseUrl comes back", () => {
  const root = '{ models: { $include: "./models.json5" }, agents: { defaults: { model: "acme/m" } } }';
  const models = `{ providers: { acme: { baseUrl: "https://\${HOST}/v1", models: [{ id: "m", name: "m" }, { id: "far", name: "f", baseUrl: "https://far.example.com" }] } } }`;
  const user = createUser(root);
  const included = join(user.install.stateDir, "models.json5");
  fs.writeFileSync(included, models);
  fs.writeFileSync(join(user.install.stateDir, ".env"), "HOST=llm.example.com\n");
  user.setup();
  expect(user.data().models).toEqual({ $include: "./models.json5" });
  expect(readRoutes(user.home).map(({ upstream }) => upstream)).toEqual([
    "https://llm.example.com/v1",
    "https://far.example.com",
  ]);
  expect(findSetUpInstall(undefined, user.env).routedModels).toEqual(["acme/m", "acme/far"]);
  user.uninstall();
  expect([user.read(), fs.readFileSync(included, "utf8")]).toEqual([root, models]);
  expect(findSetUpInstall(undefined, user.env)).toBeUndefined();
});

test.each([
  [{ allow: ["telegram"] }, ["clawmend-endpoints", "clawmend", "telegram"], true],
  [{ allow: [] }, [], true],
  [{ deny: ["clawmend"] }, undefined, false],
  [{ enabled: false }, undefined, false],
])("plugins: %o is respected", (plugins, allow, hasEntry) => {
  const user = createUser(JSON.stringify({ ...JSON5.parse(CONFIG), plugins }));
  user.setup();
  expect(user.data().plugins.allow).toEqual(allow);
  expect("clawmend" in (user.data().plugins.entries ?? {})).toBe(hasEntry);
});

test("an edit made while the user read the diff is not overwritten", () => {
  const user = createUser();
  const plan = planSetup(user);
  user.edit("fast", "slow");
  expect(() => applyPlan(user, plan)).toThrow(/edited meanwhile/);
  expect(readRoutes(user.home)).toEqual([]);
});

test("a config that OpenClaw calls read-only is left alone", () => {
  const user = createUser(CONFIG, { env: { OPENCLAW_NIX_MODE: "1" } });
  expect(user.setup).toThrow(/read-only/);
  expect(user.read()).toBe(CONFIG);
});

test.each([
  ["'SECRET-3',", "'SECRET-3'", /openclaw.json:8: after apiKey: invalid character/],
  ["'https://llm.example.com/v1'", "8080", /openclaw.json:8: models.providers.acme.baseUrl: .*expected string/],
  ['name: "m"', 'compat: "x"', /openclaw.json:10: models.providers.acme.models\[m\].compat: /],
])("a config with %s as %s names the file, line and key", (from, to, message) => {
  expect(createUser(CONFIG.replace(from, to)).setup).toThrow(message);
});

test("two homes never give one route id to different upstreams", () => {
  const users = [createUser(), createUser(CONFIG.replace("llm.example.com", "other.example.com"))];
  for (const user of users) user.setup();
  expect(users[0].acme().baseUrl).not.toBe(users[1].acme().baseUrl);
});

test("a token that a variable puts in the path is written nowhere", () => {
  const env = { ACME_URL: "https://llm.example.com/0123456789abcdef0123456789" };
  const user = createUser(CONFIG.replace("https://llm.example.com", "$".concat("{ACME_URL}")), { env });
  expect(user.setup().decisions[0]).toMatchObject({ routed: false, reason: expect.stringContaining("token") });
  expect(user.read() + JSON.stringify(readRoutes(user.home))).not.toContain("0123456789");
});

/** A user whose `openclaw` is of this release, and runs this script. */
function userOn(version, script = "") {
  const user = createUser();
  const root = join(user.env.HOME, "node_modules/openclaw");
  fs.mkdirSync(root, { recursive: true });
  fs.writeFileSync(join(root, "package.json"), JSON.stringify({ name: "openclaw", version }));
  fs.writeFileSync(join(root, "openclaw.mjs"), script);
  fs.symlinkSync(join(root, "openclaw.mjs"), join(user.env.HOME, "openclaw"));
  user.env.PATH = user.env.HOME;
  return user;
}

test.each([
  ["2026.5.12", undefined, /deletes are not guarded/],
  ["2026.9.4-beta.1", false, /^On OpenClaw [^;]*background[^;]*$/],
  ["2026.9.6", { enabled: true, mode: "tools" }, /^$/],
  ["2026.10.1", { enabled: true, mode: "tools" }, /^$/],
])(
  "on OpenClaw %s, tool search stays as that release has it, and setup says what is missing",
  (version, pin, warning) => {
    const user = userOn(version);
    const { release } = user.setup();
    expect(user.data().tools?.toolSearch).toEqual(pin);
    expect(releaseWarning(release) ?? "").toMatch(warning);
  },
);

test("a release is refused if it is too old or would refuse our keys, and not for a fault of the user's", async () => {
  const fits = (user) => assertFitsRelease(user, planSetup(user));
  const refusing = (key) => `
    const text = process.getBuiltinModule("fs").readFileSync(process.env.OPENCLAW_CONFIG_PATH, "utf8");
    console.log(JSON.stringify({ valid: false, issues: text.includes("${key}") ? [{ path: "${key}", message: "" }] : [] }));`;
  await expect(fits(userOn("2026.4.5"))).rejects.toThrow(/2026.4.5 is too old/);
  await expect(fits(userOn("2026.10.1", refusing("localService")))).rejects.toThrow(/refuse .* at localService/);
  await fits(userOn("2026.10.1", refusing("headers")));
});

test("a plugin that was installed by hard link gets files of its own, as OpenClaw demands", () => {
  const user = createUser();
  const packageRoot = join(user.env.HOME, "package");
  const [stored, manifest] = [join(user.env.HOME, "stored"), join(packageRoot, "plugin/openclaw.plugin.json")];
  fs.mkdirSync(dirname(manifest), { recursive: true });
  fs.writeFileSync(stored, "{}");
  fs.linkSync(stored, manifest);
  user.setup({ packageRoot });
  expect(fs.statSync(manifest)).toMatchObject({ nlink: 1, size: 2, mode: fs.statSync(stored).mode });
  expect(user.setup({ packageRoot }).pending).toBe(false);
});

test("a file that a crash has filled with zeros stops neither setup nor uninstall", () => {
  const user = createUser();
  user.setup();
  const script = join(user.home, "start-relay.sh");
  const sound = fs.readFileSync(script, "utf8");
  for (const file of [script, `${user.file}.bak`]) fs.writeFileSync(file, Buffer.alloc(100));
  user.setup();
  expect(fs.readFileSync(script, "utf8")).toBe(sound);
  user.uninstall();
  expect(user.read()).toBe(CONFIG);
});
