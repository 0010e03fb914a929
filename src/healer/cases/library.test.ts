import { globSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { clawmend, temporaryHome } from "../../../test/support/cli.ts";
import { BUILT_IN_CASES } from "./built-in/cases.ts";
import { FINDINGS_ONLY } from "./built-in/findings-only.ts";
import { addCase, loadCases } from "./library.ts";
import { matchCase } from "./match.ts";

const DRAFT = { category: "network", title: "The tea room's switch is off", advice: "Plug it back in." };
const own = (home, onBroken) => loadCases(home, onBroken).slice(BUILT_IN_CASES.length);

describe("the built-in cases", () => {
  test("have distinct ids, texts in both languages, and symptoms in all three", () => {
    expect(new Set(BUILT_IN_CASES.map(({ id }) => id)).size).toBe(BUILT_IN_CASES.length);
    const commands = (text) => new Set(text.match(/`[^`]+`/g));
    for (const { id, title, advice } of BUILT_IN_CASES) {
      for (const text of [title.zh, advice.zh]) expect(text, id).toMatch(/\p{Script=Han}/u);
      expect(commands(advice.zh), id).toEqual(commands(advice.en));
    }
    for (const { id, symptoms } of BUILT_IN_CASES.filter((one) => !FINDINGS_ONLY.includes(one))) {
      expect(Math.min(symptoms.en.length, symptoms.zh.length, symptoms.de.length), id).toBeGreaterThan(0);
    }
  });

  test("include every case that a probe names", () => {
    const healer = join(import.meta.dirname, "..");
    const sources = globSync("**/*.ts", { cwd: healer }).filter((file) => !/^cases|\.test\.ts$/.test(file));
    // An id is also passed as an argument or kept in a table, so names that are shaped like one count too.
    const shaped =
      /(?<=\bcase: ")[\w-]+(?=")|(?<=")(?:config|agent|gateway|memory|permission|install|key)(?:-[a-z]+)+(?=")/g;
    const named = new Set(sources.flatMap((file) => readFileSync(join(healer, file), "utf8").match(shaped) ?? []));
    expect(named.size).toBeGreaterThan(30);
    expect([...named].filter((name) => !BUILT_IN_CASES.some(({ id }) => id === name))).toEqual([]);
  });
});

describe("a case of the owner's", () => {
  test("is stored for the owner alone, with its version, its actions, and no secret in its texts", () => {
    const home = join(temporaryHome(), "new");
    const key = `sk-ant-api03-${"Ab3x".repeat(12)}`;
    const actions = [{ do: "config.set", path: ["gateway", "port"], value: "no" }];
    const added = addCase(home, { ...DRAFT, symptoms: [`refused ${key}`, "茶水间断电"], fault: `saw ${key}`, actions });

    expect(own(home)).toEqual([added]);
    expect(added).toMatchObject({ title: { zh: DRAFT.title }, symptoms: { zh: ["茶水间断电"] }, actions });
    expect(readFileSync(added.file, "utf8")).toMatch(/^version: 1\n/);
    expect(readFileSync(added.file, "utf8")).not.toContain(key);
    const modes = [home, join(home, "cases"), added.file].map((path) => statSync(path).mode & 0o777);
    expect(modes).toEqual([0o700, 0o700, 0o600]);
  });

  test("is stored once, and replaces no other", () => {
    const home = temporaryHome();
    expect(addCase(home, DRAFT)).toEqual(addCase(home, DRAFT));
    addCase(home, { ...DRAFT, id: "mine" });
    writeFileSync(join(home, "cases/half-written.yaml"), "title: [");
    for (const id of ["mine", "disk-full", "half-written", "../escape"]) {
      expect(() => addCase(home, { ...DRAFT, id, advice: "Another" }), id).toThrow(/id|exists/);
    }
    expect(own(home).map(({ advice }) => advice.en)).toEqual([DRAFT.advice, DRAFT.advice]);
  });

  test("matches before the built-in ones, but only its own fault", () => {
    const home = temporaryHome();
    const symptoms = ["the printer in the tea room blinks", "茶水间的灯不亮"];
    addCase(home, { ...DRAFT, id: "tea", symptoms, errors: ["EACCES on /mnt/tea", "!!!"] });
    const idOf = (text) => matchCase(loadCases(home), text)?.case.id;
    for (const text of ["tea room printer blinks again", "茶水间的灯又不亮了", "Error: EACCES on /mnt/tea/x"]) {
      expect(idOf(text), text).toBe("tea");
    }
    expect([idOf("EACCES on /home/me"), idOf("my printer is empty"), idOf("")]).toEqual([
      "permission-denied",
      undefined,
      undefined,
    ]);
  });

  test.each([
    ["bad YAML", "title: ["],
    ["empty", ""],
    ["not UTF-8", Buffer.from([0xff, 0xfe, 0x41])],
    ["too large", JSON.stringify(DRAFT) + " ".repeat(300_000)],
    ["from a later version", JSON.stringify({ ...DRAFT, version: 2 })],
    ["under a built-in id", JSON.stringify({ ...DRAFT, id: "disk-full" })],
    ["with a shell command for an action", JSON.stringify({ ...DRAFT, actions: [{ do: "shell", run: "true" }] })],
  ])("is named and skipped if it is %s", (_, content) => {
    const home = temporaryHome();
    const sound = addCase(home, DRAFT);
    writeFileSync(join(home, "cases/broken.yaml"), content);
    const messages = [];
    expect(own(home, (message) => messages.push(message))).toEqual([sound]);
    expect(messages).toEqual([expect.stringContaining("broken.yaml")]);
  });

  test("is not needed: loading creates nothing, and survives a file in the folder's place", () => {
    const home = temporaryHome();
    expect([own(home), readdirSync(home)]).toEqual([[], []]);
    writeFileSync(join(home, "cases"), "");
    expect(own(home)).toEqual([]);
  });
});

describe("clawmend cases", () => {
  const json = async (home, ...args) => JSON.parse((await clawmend(home, ["cases", ...args, "--json"])).stdout);

  test("match exits 0 with a fault or without, and takes a dash or standard input", async () => {
    const home = temporaryHome();
    mkdirSync(join(home, "cases"));
    writeFileSync(join(home, "cases/broken.json"), "{");
    const none = await clawmend(home, ["cases", "match", "nice to meet you", "--json"]);
    expect([none.exitCode, JSON.parse(none.stdout).category]).toEqual([0, "none"]);
    expect(none.stderr).toContain("broken.json");
    expect(await json(home, "match", '- tools: Unrecognized key: "x"')).toMatchObject({
      category: "config",
      case: "config-unknown-key",
    });
    const piped = clawmend(home, ["cases", "match"]);
    piped.stdin.end("端口被别的程序占用了");
    expect((await piped).stdout).toMatch(/^gateway: 网关端口被占用/);
  });

  test("add takes a file and flags, and list shows no action's value", async () => {
    const home = temporaryHome();
    const file = join(home, "draft.json");
    const actions = [{ do: "config.set", path: ["x"], value: "hunter2" }];
    writeFileSync(file, JSON.stringify({ ...DRAFT, actions }));
    await json(home, "add", file, "--id", "tea", "--symptom", "one", "--symptom", "two");
    const listed = await json(home, "list", "--category", "network");
    expect(listed.at(-1)).toMatchObject({ id: "tea", symptoms: { en: ["one", "two"] }, actions: ["config.set"] });
    expect(listed.every(({ category }) => category === "network")).toBe(true);

    const refused = await clawmend(home, ["cases", "add", join(home, "absent.yaml")]);
    expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("Nothing was added")]);
  });
});
