import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { describe, expect, it, onTestFinished } from "vitest";
import { clawmend, MAIN, temporaryHome } from "./support/cli.ts";

// As Node loads it: the test runner would make a second copy of each class.
const { loadContract, parseContract, UsageError, verify } = createRequire(import.meta.url)("../dist/index.js");

const example = (path) => join(import.meta.dirname, "../examples", path);
const read = (path) => readFileSync(example(path), "utf8");

/** A scripted model, with the answers that a good one would give. */
const answerTo = (prompt) =>
  prompt.includes("Work out the total")
    ? "12,455.75"
    : prompt.includes("slowed")
      ? '["the source says optimised"]'
      : "[]";
const models = { ask: async (prompt) => ({ model: "scripted", text: answerTo(prompt) }) };

describe("the examples", () => {
  it.for([
    ["document", "right.md", []],
    ["document", "wrong.md", ['"degraded"']],
    ["document", "wrong-meaning.md", ["the source says optimised"]],
    ["financial-report", "right.json", []],
    ["financial-report", "right.zh.md", []],
    ["financial-report", "wrong.json", ["12455.75"]],
    ["meeting", "right.md", []],
    ["meeting", "wrong.md", ['"4 PM"']],
    ["technical-plan", "right.md", []],
    ["technical-plan", "wrong.md", ['"K8s"', '"MongoDB"', "(Kubernetes)"]],
  ])("%s/%s", async ([name, sample, found]) => {
    const source = name === "technical-plan" ? undefined : read(`${name}/source.txt`);
    const options = { source, models, now: new Date("2027-01-04") };
    const { status, problems, unchecked } = await verify(
      loadContract(example(`${name}.yaml`)),
      read(`${name}/${sample}`),
      options,
    );
    expect(problems.map(({ message }) => message.en)).toEqual(found.map((part) => expect.stringContaining(part)));
    expect([status, unchecked]).toEqual([found.length > 0 ? "invalid" : "valid", []]);
  });
});

describe("the library", () => {
  it("checks data as JSON, and rejects only bad usage", async () => {
    const contract = parseContract("validations: [{ field: a }]");
    expect(await verify(contract, { a: 1 })).toMatchObject({ status: "valid" });
    expect(await verify(contract, undefined)).toMatchObject({ status: "invalid" });
    await expect(verify(contract, "", { model: "m" })).rejects.toThrow(UsageError);
  });

  const noTodo = () => parseContract("validations: [{ rules: [{ type: forbidden_terms, terms: TODO }] }]");
  const bytes = new TextEncoder().encode("\uFEFFTODO later");
  class Note {
    text = "TODO";
  }
  class Sealed {
    #text = "TODO";
    get text() {
      return this.#text;
    }
  }
  const circle = {};
  circle.self = circle;

  it.for([[Buffer.from(bytes)], [bytes], [bytes.buffer], [new Note()], [{ at: new Date(0), a: "TODO", b: undefined }]])(
    "reads %o",
    async ([output]) => {
      expect((await verify(noTodo(), output)).problems).toMatchObject([{ rule: "forbidden_terms" }]);
    },
  );

  it.for([
    ["The output is no JSON data, but a Promise; await it", Promise.resolve("TODO")],
    ['"text" in the output is no JSON data, but a Promise', { text: Promise.resolve("TODO") }],
    ['"total" in the output is no JSON data, but a bigint', { total: 4n }],
    ["NaN", { total: Number.NaN }],
    ["bytes", [Buffer.from("TODO")]],
    ["Map", new Map([["a", "TODO"]])],
    ["Set", { a: new Set(["TODO"]) }],
    ["Response", new Response("TODO")],
    ["Sealed", new Sealed()],
    ["a stream", Readable.from(["TODO"])],
    ["a stream", new Blob(["TODO"]).stream()],
    ["a function", () => "TODO"],
    ["circular", circle],
    ["The output is not UTF-8", Buffer.from("TODO", "utf16le")],
  ])("refuses what it could not read: %s", async ([cause, output]) => {
    const error = await verify(noTodo(), output).catch((thrown) => thrown);
    expect([error.name, error.message]).toEqual(["UsageError", expect.stringContaining(cause)]);
  });

  it("reads a source's bytes, and refuses a Promise of them", async () => {
    const contract = parseContract("validations: [{ rules: [agrees_with_source] }]");
    const source = Buffer.from("The total is 12,500.");
    expect(await verify(contract, "Total: 12,500", { source })).toMatchObject({ status: "valid", unchecked: [] });
    await expect(verify(contract, "a", { source: Promise.resolve(source) })).rejects.toThrow("source is a Promise");
  });

  it.for([
    ["<think>\nTotal: 99\n</think>\nTotal: 5", "valid"],
    ["Let me see.\nTotal: 99\n</think>\n\nTotal: 5", "valid"],
    ["\u001b[1mTotal\u001b[0m: \u001b[32m5\u001b[0m", "valid"],
    ['{"total": 5, "note": "Done.</think> Total: 99"}', "valid"],
    ["<think>\nTotal: 5\n</think>I cannot tell.", "invalid"],
    ["<think>\nTotal: 5", "invalid"],
    ["Total: 5\n<think>\nTotal: 99\n</think>", "invalid"],
  ])("leaves leading reasoning and colours out of %j: %s", async ([output, status]) => {
    const contract = parseContract("validations: [{ field: total, rules: [{ type: numeric_range, max: 10 }] }]");
    expect(await verify(contract, output)).toMatchObject({ status });
  });

  it("loads no rule until it is asked to", async () => {
    const script = `
      (await import("node:module")).registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
      const { parseContract, UsageError } = await import("./dist/index.js");
      console.log("imported");
      try { parseContract("") } catch (error) { console.log("refused", error instanceof UsageError) }`;
    const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", script], { cwd: example("..") });
    const [before, after] = stdout.split("imported");
    expect(before).not.toMatch(/contracts|rules|ajv/);
    expect(after).toContain("library-contracts");
    expect(after).toContain("refused true");
  });
});

describe("clawmend verify", () => {
  const report = [example("financial-report.yaml"), example("financial-report/right.json")];

  it("takes a contract's name and standard input, and exits 1 for a wrong output", async () => {
    const home = temporaryHome();
    mkdirSync(join(home, "contracts"));
    copyFileSync(example("meeting.yaml"), join(home, "contracts/meeting.yml"));
    const options = {
      env: { CLAWMEND_HOME: home, LC_ALL: "C" },
      input: Buffer.from("\ufeffSubject: Budget\nRoom: K2\u009b"),
      reject: false,
    };
    const { exitCode, stdout } = await execa(process.execPath, [MAIN, "verify", "meeting", "-"], options);
    expect(exitCode).toBe(1);
    expect(stdout).toContain('room: has "K2?", which is not allowed');
    expect(stdout).toContain("Not checked:\n  time: there is no source");
    expect(await clawmend(home, ["verify", "meting", "-"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("did you mean meeting?"),
    });
  });

  it("asks the upstream's model with its key", async () => {
    const keys = [];
    const server = createServer(async (request, response) => {
      keys.push(request.headers.authorization);
      const message = { role: "assistant", content: answerTo(await text(request)) };
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }] }));
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const asking = [
      "--upstream",
      `http://127.0.0.1:${server.address().port}/v1`,
      "--model",
      "m",
      "--api-key-env",
      "KEY",
    ];
    const { exitCode, stdout } = await clawmend(temporaryHome(), ["verify", ...report, ...asking, "--json"], {
      KEY: "k1",
    });
    expect(JSON.parse(stdout)).toMatchObject({
      valid: true,
      crossChecks: [{ field: "total_amount", agrees: true }],
      unchecked: [{ rule: "agrees_with_source" }],
    });
    expect([exitCode, keys]).toEqual([0, ["Bearer k1"]]);
  });

  it.for([
    ["64 MB", (file) => truncateSync(file, 2 ** 26 + 1)],
    ["not UTF-8", (file) => writeFileSync(file, Buffer.from("K8s", "utf16le"))],
  ])("exits 2 for %s", async ([reason, prepare]) => {
    const home = temporaryHome();
    writeFileSync(join(home, "output"), "");
    prepare(join(home, "output"));
    const result = await clawmend(home, ["verify", report[0], join(home, "output")]);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(reason) });
  });
});
