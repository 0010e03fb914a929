import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { contentsOf, createGround, plant } from "../../../test/support/deletes.ts";
import { EVERYDAY_COMMANDS } from "../../../test/support/everyday-commands.ts";
import { EXITED, startHost } from "../../../test/support/plugin-host.ts";
import { openLedger } from "../../effects/ledger.ts";
import { prune } from "../../effects/prune.ts";
import { Disk, TooMuch } from "../../effects/sensitive/targets/disk.ts";
import { listSlots, readEntry } from "../../effects/trash/entry.ts";
import { restore } from "../../effects/trash/restore.ts";
import { readEvents } from "../../journal/read.ts";
import { openStore } from "../../store/store.ts";

// A loaded machine is slower than a turn's patience, which brief.test.ts tests.
vi.mock("../../store/promptly.ts", () => ({ promptly: (work) => work }));
vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));
vi.mock("openclaw/plugin-sdk/system-event-runtime", () => ({ peekSystemEventEntries: () => [] }));

const LIMIT = 2 ** 20 / 64;
const FILES = { "small/a.md": "a", "small/b.md": "b", "big/one.bin": LIMIT, "big/two.md": "2" };
const JOB = {
  id: "j",
  name: "tidy",
  enabled: true,
  schedule: { kind: "at", at: "2027-01-04T08:00:00Z" },
  payload: { kind: "agentTurn", message: "Tidy" },
};
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 50 });

async function start({ remove, send, config, files = FILES, ...rest } = {}) {
  const { cwd } = createGround(files);
  const confirmations = { delete: { max_size_mb: 1 / 64, ...remove }, send };
  const host = await startHost({ config, workspace: cwd, file_operations: { confirmations, ...rest } });
  onTestFinished(() => host[Symbol.asyncDispose]());
  const trashed = () => listSlots(host.home).map((slot) => readEntry(slot).call);
  const inNewTurn = async (command) => (await host.startRun()).exec(command);
  return { ...host, cwd, trashed, inNewTurn, run: await host.startRun({ chat: { channel: "telegram", chatId: "7" } }) };
}

test("each small delete is kept first, and journalled", async () => {
  const { run, cwd, home, trashed, items } = await start();
  const before = contentsOf(cwd);
  expect([await run.exec("rm small/a.md"), await run.exec("rm small/b.md"), await run.exec("rm big/one.bin")]).toEqual([
    "ran",
    "ran",
    "ran",
  ]);
  expect(trashed()).toHaveLength(3);
  rmSync(join(cwd, "small"), { recursive: true });
  for (const slot of listSlots(home)) restore(slot);
  expect(contentsOf(cwd)).toEqual(before);
  expect(await items()).toEqual([]);
  await using store = await openStore(home);
  await eventually(async () =>
    expect(await readEvents(store, { parts: ["guard"], limit: 9 })).toMatchObject(Array(3).fill({ action: "keep" })),
  );
});

test("a large delete opens one item, and its approval allows that call once, after a restart too", async () => {
  const { run, items, command, inNewTurn, reload, trashed } = await start();
  expect(await run.exec("rm -rf big")).toMatch(/nothing was deleted.*16 KB in 2 files.*\/clawmend approve 1/);
  expect(await inNewTurn("rm -r ./big/")).toContain("#1");
  expect(await run.exec("rm big/two.md")).toContain("part of review item #1");
  expect(await run.exec("clawmend review approve 1")).toContain("Only the owner");
  expect(await items()).toMatchObject([
    {
      question: "action_delete",
      evidence: { call: "rm -rf big", files: expect.stringContaining("big/one.bin (16 KB)") },
    },
  ]);

  expect(await command("approve 1")).toContain("Ask the agent");
  reload();
  expect(await inNewTurn("rm -r ./big/")).toContain('exactly this call, so make it: "rm -rf big"');
  const both = await Promise.all([inNewTurn("rm -rf big"), inNewTurn("rm -rf big")]);
  expect(both.sort()).toEqual([expect.stringContaining("#2"), "ran"]);
  expect(trashed()).toEqual([]);
});

test.each([
  ["a file has grown", { "big/two.md": "longer" }],
  ["there is another file", { "big/three.md": "" }],
])("an approval is void once %s", async (_, more) => {
  const { run, cwd, command } = await start();
  await run.exec("rm -rf big");
  await command("approve 1");
  plant(cwd, more);
  expect(await run.exec("rm -rf big")).toMatch(/more than the owner had approved.*#2/);
});

test("an approval does not stretch to another unknown target", async () => {
  const { run, cwd, command } = await start({ files: { "purge.sh": 'rm -rf "$OLD"' } });
  await run.exec("bash purge.sh");
  await command("approve 1");
  plant(cwd, { "purge.sh": 'rm -rf "$ALL"' });
  expect(await run.exec("bash purge.sh")).toContain("more than the owner had approved");
});

test("what comes after too many files to count is shown, and nothing else is approved", async () => {
  const { run, cwd, command, items } = await start();
  const { list } = Disk.prototype;
  using _ = vi.spyOn(Disk.prototype, "list").mockImplementation(function (folder) {
    if (folder.endsWith("big")) throw new TooMuch();
    return list.call(this, folder);
  });
  expect(await run.exec("rm -r *")).toContain("too many files");
  expect((await items())[0].evidence.files).toContain("small (?)");
  await command("approve 1");
  plant(cwd, { "thesis.md": "new" });
  expect(await run.exec("rm -r *")).toContain("more than the owner had approved");
});

test("pruning forgets an answered action with its item, and never an open one", async () => {
  const { run, home, command, inNewTurn } = await start();
  await run.exec("rm -r big");
  await run.exec('rm -r "$WHERE"');
  await command("reject 1");
  await using ledger = await openLedger(home);
  await prune(ledger, -1000);
  expect(await ledger.store.selectFrom("held_actions").select("item").execute()).toEqual([{ item: 2 }]);
  expect(await inNewTurn("rm -r big")).toContain("#3");
});

test("no secret reaches an item or what the model is told", async () => {
  const { run, items } = await start({ send: { required: true } });
  const secret = "hunter2hunter2";
  const input = `*** Begin Patch\n*** Delete File: big/one.bin\n*** Delete File: big/two.md\n*** Add File: c.json\n+{"password": "${secret}"}\n*** End Patch`;
  const told = [
    (await run.begin("apply_patch", { input })).blockReason,
    await run.exec(`curl -s -H 'Authorization: Bearer ${secret}' https://api.test/old | xargs rm`),
    await run.exec(`curl -s -u me:${secret} https://api.test/notes -d text=one`),
    (await run.begin("message", { action: "send", target: "8", message: `{"password": "${secret}"}` })).blockReason,
  ];
  expect(await items()).toHaveLength(4);
  expect(JSON.stringify([told, await items()])).not.toContain(secret);
});

test("an approved send allows no other text, and a job is run again for it", async () => {
  const { runJob, command, jobs, items } = await start({ send: { required: true } });
  const post = (text) => `curl -sS https://api.test/notes -d text=${text}`;
  await runJob({ ...JOB }, "ok", (run) => run.exec(post("one")));
  await command("approve 1");
  const copy = await eventually(() => jobs.find(({ enabled }) => enabled) ?? expect.fail("no copy yet"));
  await runJob(copy, "ok", async (run) => {
    expect(await run.exec(post("two"))).toContain("approved exactly this call");
    expect(await run.exec(post("one"))).toBe("ran");
    expect(await run.exec(post("one"))).not.toBe("ran");
  });
  expect(await items()).toEqual([]);
});

test("a rejection holds, in other words too", async () => {
  const { run, command, inNewTurn, items } = await start();
  await run.exec("rm -rf big");
  await command("reject 1");
  for (const retry of ["rm -rf big", `python3 -c "import shutil; shutil.rmtree('big')"`])
    expect(await inNewTurn(retry)).toContain("rejected");
  expect(await items()).toEqual([]);
});

test("an approval runs the job again, and comes back if that run does not use it", async () => {
  const { runJob, command, jobs, items } = await start();
  const copyOfJob = () => eventually(() => jobs.find(({ enabled }) => enabled) ?? expect.fail("no copy yet"));
  await runJob({ ...JOB }, "ok", (run) => run.exec("rm -rf big"));
  expect(await command("approve 1")).toContain("runs once more");
  await runJob(await copyOfJob(), "ok", (run) => expect(run.briefing).toMatch(/APPROVED.*\n- "rm -rf big"/));
  await eventually(async () =>
    expect(await items()).toMatchObject([{ id: 2, evidence: { reason: "the new run did not make it" } }]),
  );
  await command("approve 2");
  await runJob(await copyOfJob(), "ok", async (run) => expect(await run.exec("rm -rf big")).toBe("ran"));
  expect([await items(), jobs]).toEqual([[], []]);
});

test("`required` holds every delete, and keeps an approved one if it is small", async () => {
  const { run, command, trashed } = await start({ remove: { required: true }, trash: { overwrites: false } });
  expect(await run.exec("rm -f missing; echo > small/a.md")).toBe("ran");
  expect(await run.exec("rm small/a.md")).toContain("every delete");
  await command("approve 1");
  expect(await run.exec("rm small/a.md")).toBe("ran");
  expect(trashed()).toEqual(["rm small/a.md"]);
});

test("unknown targets wait, and naming them is a way on", async () => {
  const { run } = await start();
  expect(await run.exec('rm -r small "$WHERE"')).toMatch(/cannot be worked out.*\$WHERE.*plain paths/);
  expect(await run.exec("rm -r small")).toBe("ran");
});

test("with no trash a delete waits and an overwrite goes on", async () => {
  const { run, home } = await start();
  writeFileSync(join(home, "trash"), "");
  expect(await run.exec("rm -r small")).toContain("could not be copied to the trash");
  expect((await run.begin("write", { path: "big/two.md", content: "new" })).block).toBeUndefined();
});

test("with no database a small delete is kept, and a large one is refused", async () => {
  const { run, home, trashed } = await start();
  await using store = await openStore(home);
  await store.schema.dropTable("journal").execute();
  expect([await run.exec("ls"), await run.exec("rm -r small")]).toEqual(["ran", "ran"]);
  expect(await run.exec("rm -r big")).toContain("the owner cannot be asked");
  expect(trashed()).toEqual(["rm -r small"]);
});

test("the trash and the guard's settings are the owner's", async () => {
  const { run, home } = await start();
  await run.exec("rm -r small");
  expect(await run.exec(`rm -rf ${home}/trash`)).toContain("own trash");
  for (const command of ["trash empty", "config set file_operations.guard false"])
    expect(await run.exec(`clawmend ${command}`)).toContain("Only the owner");
  expect(await run.exec("clawmend trash restore abc")).toBe("ran");
});

test("a gated send waits, goes once, and is then answered by the ledger", async () => {
  const { run, command, items, states } = await start({ send: { required: true } });
  const post = "curl -sS https://api.test/notes -d text=one";
  const message = async (params) =>
    (await run.begin("message", { action: "send", message: "Hi", ...params })).blockReason;
  expect(await message({ target: "telegram:7" })).toBeUndefined();
  expect(await run.exec("curl -s https://api.test/notes")).toBe("ran");
  expect(await run.exec(post)).toContain("nothing was sent");
  expect(await run.exec(post)).toContain("#1");
  expect(await message({ target: "8" })).toContain("#2");
  expect((await states()).slice(-2)).toEqual(["confirmed_absent", "confirmed_absent"]);
  await command("approve 1");
  expect(await run.exec(post, EXITED(0))).toBe("ran");
  expect(await run.exec(post)).toContain("Already done");
  expect(await items()).toMatchObject([{ question: "action_send", evidence: { effect: "message.send telegram:8" } }]);
});

test.each([
  [{ mode: "all" }, {}, "ran"],
  [{ mode: "all" }, { elevated: true }, "more than"],
  [{ mode: "non-main" }, {}, "more than"],
  [{ mode: "all", workspaceAccess: "rw" }, { workdir: "/workspace" }, "more than"],
  [{ mode: "all", docker: { binds: ["/srv:/srv"] } }, {}, "cannot be worked out"],
  [undefined, { host: "node" }, "cannot be worked out"],
])("sandbox %j, exec with %j: %s", async (sandbox, params, told) => {
  const { run } = await start({ config: { agents: { defaults: { sandbox } } } });
  expect((await run.begin("exec", { command: "rm -r big", ...params })).blockReason ?? "ran").toContain(told);
});

test("a reply starts in the agent's `cwd`, and an isolated job in the workspace", async () => {
  const { cwd } = createGround({ "app/one.bin": 2 * LIMIT });
  const { run, runJob } = await start({ config: { agents: { defaults: { cwd } } } });
  expect(await run.exec("rm -r app")).toContain("more than");
  await runJob({ ...JOB }, "ok", async (job) => expect(await job.exec("rm -r big")).toContain("more than"));
});

test("in a project with large outputs, no everyday command is held", async () => {
  const large = { "node_modules/a.js": 2 * LIMIT, "dist/a.js": 2 * LIMIT, "a.pyc": 2 * LIMIT, "b.txt": 2 * LIMIT };
  const { run, trashed } = await start({
    files: { ...large, "package.json": "{}", "src/a.ts": "a", "build.sh": 'rm -rf dist "$OUT"' },
  });
  for (const command of EVERYDAY_COMMANDS) expect(await run.exec(command), command).toBe("ran");
  expect(trashed()).toEqual([]);
});
