// What must hold of an installed package, however it came. `main` is its command's script.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { homeOn, temporaryHome } from "./cli.ts";
import { sharedDatabase } from "./postgres.ts";

const TSC = join(import.meta.dirname, "../../node_modules/typescript/bin/tsc");

const CONSUMER = `
import { type Judgement, parseContract, runOnce, type RunResult, UsageError, verify } from "clawmend";

const sent = await runOnce({ key: "a", command: ["echo", "hi"] });
const paid: RunResult<{ value: { id: string } }> = await runOnce({ key: "b", name: "pay", action: ({ key }) => ({ id: key }), check: () => "unsure" });
const judged: Judgement = await verify(parseContract("schema: { type: object, required: [id] }"), { id: 1 }, { source: ["a"].at(1), model: undefined });
if (sent.is === "confirmed") console.log(sent.by, sent.output?.stdout.toString().trim(), paid.output?.value.id, judged.problems.length, UsageError.name);
// @ts-expect-error Only some results have a reason.
sent.reason;
// @ts-expect-error A replayed date is a string.
async () => (await runOnce({ key: "d", name: "now", action: () => ({ at: new Date() }) })).output?.value.at.getTime();
async () => (await runOnce({ key: "e", name: "ids", action: () => [{ id: 1 }] })).output?.value.map(({ id }) => id + 1);
// @ts-expect-error A command is a list.
() => runOnce({ key: "c", command: "echo hi" });
`;

export function node(home, ...args) {
  const options = { cwd: home, env: { HOME: home, CLAWMEND_HOME: home, PATH: "/usr/bin:/bin" }, extendEnv: false };
  return execa(process.execPath, args, { ...options, reject: false, all: true });
}

export async function expectDrillToPass(main) {
  expect(await node(temporaryHome(), main, "drill")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("protections fired"),
  });
}

export async function expectPage(main) {
  const relay = node(temporaryHome(), main, "serve", "--port", "0");
  onTestFinished(async () => void (relay.kill() && (await relay)));
  const [banner] = await Promise.race([once(relay.stdout, "data"), relay.then(({ all }) => [all])]);
  const page = /The page: (\S+)/.exec(banner)?.[1] ?? expect.fail(`serve did not start: ${banner}`);
  const fetched = (name) => fetch(new URL(name, page));
  expect(await (await fetched("")).text()).toContain('src="page.js"');
  for (const name of ["page.js", "page.css"]) expect((await fetched(name)).status).toBe(200);
}

export async function expectPostgres(main) {
  const home = homeOn(await sharedDatabase());
  expect(await node(home, main, "run", "--key", "k", "--", "echo", "once")).toMatchObject({ exitCode: 0, all: "once" });
  expect((await node(home, main, "store", "status")).stdout).toContain("postgres://");
}

/** `project` has clawmend in its node_modules, and no dev dependency of ours. */
export async function expectTypedLibrary(project) {
  writeFileSync(join(project, "use.mts"), CONSUMER);
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--skipLibCheck", "false"];
  expect((await node(project, TSC, ...strict, "--module", "nodenext", "--lib", "es2023", "use.mts")).all).toBe("");
  expect((await node(temporaryHome(), join(project, "use.mjs"))).all).toBe("result hi b 0 UsageError");
}
