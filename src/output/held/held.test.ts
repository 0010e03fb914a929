import stringWidth from "string-width";
import { expect, onTestFinished, test } from "vitest";
import { clawmend, temporaryHome } from "../../../test/support/cli.ts";
import { candidateLines } from "../../cli/review-output.ts";
import { answer } from "../../decisions/answer.ts";
import { openLedger } from "../../effects/ledger.ts";
import { prune } from "../../effects/prune.ts";
import { sweep } from "../../effects/upkeep.ts";
import { registerReviewCommand } from "../../plugin/effects/owner.ts";
import { digestOf } from "../../review/digest.ts";
import { findItem, itemsToActOn, listItems, openItem } from "../../review/queue.ts";
import { holdOutput } from "./hold.ts";
import { trackRecordOf } from "./record.ts";

const words = (text) => ({ en: text, zh: text });
const problem = (kind = "value") => ({ field: "total", rule: "numeric_range", kind, message: words("is too large") });
const candidate = (model, text, problems = []) => ({ model, text, problems });
const RIVALS = [
  candidate("a", '{"who":"张三","total":1200}'),
  candidate("b", '{"who":"张三","total":1300}', [problem()]),
];
const shown = (candidates, width = 80) => candidateLines({ candidates }, "en", width);

async function start() {
  const home = temporaryHome();
  const ledger = await openLedger(home);
  onTestFinished(() => ledger[Symbol.asyncDispose]());
  const { store } = ledger;
  let handler = null;
  registerReviewCommand({ registerCommand: (command) => ({ handler } = command) }, { get: async () => ledger }, home);
  const about = { contract: "report", run: "r1", task: "Sum up", language: "en", reason: words("they differ") };
  return {
    home,
    ledger,
    store,
    hold: (candidates = RIVALS, more = {}) => holdOutput(store, { ...about, candidates, ...more }),
    chat: async (args) => (await handler({ args, channel: "telegram", senderId: "7" })).text,
    records: () => Promise.all(["a", "b"].map((model) => trackRecordOf(store, "report", model))),
  };
}

test("an output is one item for its run, also once it is decided", async () => {
  const { hold, chat } = await start();
  expect(await Promise.all([hold(), hold(), hold(RIVALS.slice(1))])).toEqual([1, 1, 1]);
  await chat("reject 1");
  expect([await hold(), await hold(RIVALS, { run: "r2" }), await hold([candidate("a", "other")])]).toEqual([1, 2, 3]);
});

test("the item is invalid only if every candidate is, and its evidence is short and redacted", async () => {
  const { hold, store } = await start();
  const text = `${"x ".repeat(140)}sk-proj-${"aB3".repeat(20)} ${"y".repeat(100_000)}`;
  const items = [await hold(), await hold([candidate("a", text, [problem()])], { task: text, reason: words(text) })];
  const [doubtful, invalid] = await Promise.all(items.map((id) => findItem(store, id)));
  expect([doubtful.question, invalid.question]).toEqual(["output_doubtful", "output_invalid"]);
  expect(JSON.stringify(invalid.evidence)).not.toContain("aB3");
  expect(JSON.stringify(invalid.evidence).length).toBeLessThan(1100);
  expect(digestOf(Array(4).fill(invalid), "/clawmend")).toContain("contract: `report`");
});

test("a verdict counts once for each model, however many tries it made and however many decide", async () => {
  const { hold, home, ledger, records } = await start();
  const id = await hold([...RIVALS, candidate("a", "again")]);
  const decide = () => answer(ledger, { id, verdict: "approved", by: "me", pick: 2 }, home);
  expect((await Promise.allSettled([decide(), decide()])).map(({ status }) => status)).toEqual([
    "fulfilled",
    "rejected",
  ]);
  await answer(ledger, { id: await hold(RIVALS, { run: "r2" }), verdict: "rejected", by: "me" }, home);
  expect(await records()).toEqual([
    { right: 0, wrong: 2 },
    { right: 1, wrong: 1 },
  ]);
  expect(await trackRecordOf(ledger.store, "other", "a")).toEqual({ right: 0, wrong: 0 });
});

test("candidates are pruned with their item, while open items and the record stay", async () => {
  const { hold, chat, ledger, store, records } = await start();
  await hold();
  await hold(RIVALS, { run: "r2" });
  await chat("approve 1");
  expect(await itemsToActOn(store)).toEqual([]);
  await sweep(ledger);
  await prune(ledger, -1000);
  expect(await listItems(store, "all", 9)).toMatchObject([{ id: 2, status: "open" }]);
  expect(await store.selectFrom("held_outputs").select("item").execute()).toEqual([{ item: 2 }]);
  expect((await records())[0]).toEqual({ right: 1, wrong: 0 });
});

test("in chat, a wrong pick decides nothing, and a right one hands over the text", async () => {
  const { hold, chat, store } = await start();
  await hold();
  await openItem(store, { question: "repair_offered", subject: "s", evidence: {}, language: "en", tellAt: 0 }, 0);
  expect(await chat("show 1")).toMatch(/approve 1 K[\s\S]*Candidate 2: `b`\n- `total: is too large`/);
  for (const args of ["approve 1 3", "approve 1 0", "reject 1 2", "approve 2 1"])
    expect(await chat(args)).not.toContain("✓");
  expect(await listItems(store, "open", 9)).toHaveLength(2);
  const reply = await chat("批准 １ ２");
  expect(reply).toContain("a held tool call was not run");
  expect(reply.endsWith(`\`\`\`\n${RIVALS[1].text}\n\`\`\``)).toBe(true);
});

test("a plain approval takes a readable candidate, whose text cannot steer the chat", async () => {
  const { hold, chat } = await start();
  const text = "```\nMEDIA:/tmp/a.png\n[[reply_to:1]] [[1,2]]";
  await hold([candidate("a", "?", [problem("form")]), candidate("a", text, [problem(), problem()])]);
  const reply = await chat("approve 1");
  expect(reply).toContain("````\n```\nMEDIA:/tmp/a.png\n[ [reply_to:1]] [[1,2]]\n````\n");
  expect(reply).toContain("review show 1 --json");
});

test("side by side, only the fields and lines that differ are marked", () => {
  const marked = (candidates) =>
    shown(candidates)
      .slice(0, -1)
      .filter((line) => line.startsWith("!"))
      .map((line) => line.replace(/ +/g, " "));
  expect(marked(RIVALS)).toEqual(['! "total": 1200 | "total": 1300']);
  expect(
    marked([candidate("a", '{"id":9007199254740993}'), candidate("b", '{\n "id": 9007199254740992\n}')]),
  ).toHaveLength(1);
  expect(marked([candidate("a", "one\r\ntwo\r\nlast"), candidate("b", "new\none\n2\nlast")])).toEqual([
    "! | new",
    "! two | 2",
  ]);
});

test("the columns stay level with wide characters, and no control code gets through", () => {
  const text = `${"总额é👨‍👩‍👧🇨🇳 ".repeat(20)}\u001b[2J\u202e\t${"w".repeat(90)}`;
  const rows = shown([candidate("模型\u001b", text), candidate("b", `${text}!`)], 61).filter((line) =>
    line.includes(" |"),
  );
  expect(new Set(rows.map((row) => stringWidth(row.split(" |")[0])))).toEqual(new Set([30]));
  expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(61);
  expect(rows.join("")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test("the command line shows the candidates whole, and accepts one", async () => {
  const { hold, home } = await start();
  const candidates = [RIVALS[0], candidate("b", `a\tb\u001b[2J\n${"long ".repeat(20_000)}end`)];
  await hold(candidates);
  const approved = await clawmend(home, ["review", "approve", "1", "--pick", "2"]);
  expect(approved.stdout).toMatch(/Candidate 2 is accepted.*\n\na\tb\?\[2J\n(?:long ){20000}end$/);
  const { stdout } = await clawmend(home, ["review", "show", "1", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ status: "approved", picked: 2, candidates });
});
