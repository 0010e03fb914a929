import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { addToken, removeTokens } from "../src/access/tokens.ts";
import { answer } from "../src/decisions/answer.ts";
import { startProvider } from "../src/drill/provider.ts";
import { change } from "../src/effects/change.ts";
import { openLedger } from "../src/effects/ledger.ts";
import { findOperation } from "../src/effects/resolve.ts";
import { withOperation } from "../src/effects/settle.ts";
import { holdOutput } from "../src/output/held/hold.ts";
import { findItem, listItems } from "../src/review/queue.ts";
import { DESKTOP, launchBrowser, openTab, PHONE, tabTo } from "./support/browser.ts";
import { clawmend, serve, temporaryHome } from "./support/cli.ts";
import { createGround } from "./support/deletes.ts";
import { startHost } from "./support/plugin-host.ts";
import { HOSTILE, SECRET, seedHome } from "./support/seed.ts";

vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));
vi.mock("openclaw/plugin-sdk/system-event-runtime", () => ({ peekSystemEventEntries: () => [] }));
vi.setConfig({ testTimeout: 240_000 });

const BUDGET = "when: { model: m }\nvalidations: [{ field: budget, rules: [{ type: numeric_range, max: 5000 }] }]";

const browser = await launchBrowser();
afterAll(() => browser.close(), 60_000);

const soon = (read) => expect.poll(read, { timeout: 45_000, interval: 30 });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const shows = (page, text) => page.locator("main").getByText(text).first().waitFor();
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const outcomeOf = (page) => page.getByRole("region", { name: "Outcome" }).innerText();

async function inLedger(home, work) {
  await using ledger = await openLedger(home);
  return await work(ledger);
}

const openIds = (home) =>
  inLedger(home, async ({ store }) => (await listItems(store, "open", 100)).map(({ id }) => id));
const decideAs = (home, by, id) => inLedger(home, (ledger) => answer(ledger, { id, verdict: "rejected", by }, home));
const hold = (home, task, text = '{"budget":9000}', model = "p/m") =>
  inLedger(home, ({ store }) => {
    const about = { contract: "plan", run: task, task, language: "en", reason: { en: task, zh: task } };
    return holdOutput(store, { ...about, candidates: [{ model, text, problems: [] }] });
  });

function writeContract(home) {
  mkdirSync(join(home, "contracts"), { recursive: true });
  writeFileSync(join(home, "contracts/plan.yaml"), BUDGET);
}

async function start(home = temporaryHome(), args = []) {
  const token = addToken(home, { name: "ada", role: "decide" });
  const { origin, stop } = await serve(home, args);
  const url = new URL("/_clawmend/", origin).href;
  return {
    home,
    url,
    stop,
    open: (path, options = PHONE) => openTab(browser, `${url}#${path}?token=${token}`, options),
  };
}

/** Waits until the view has all that it asked for. */
async function visit(page, path) {
  await page.evaluate(async (hash) => {
    if (location.hash === hash) return;
    location.hash = hash;
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  }, `#${path}`);
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector(".placeholder"));
}

async function pressAndConfirm(page, name) {
  await button(page, name).first().click();
  await button(page, "Yes, go ahead").click();
}

async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** A real `clawmend run` that loses track of its first try. Each try leaves a line in `tries`. */
function payments(home) {
  const log = (key) => join(home, `${key}.tries`);
  const script = 'test -e "$0"; again=$?; echo try >> "$0"; exit $again';
  return {
    pay: async (key, flags = []) =>
      (await clawmend(home, ["run", "--key", key, ...flags, "--", "/bin/sh", "-c", script, log(key)])).exitCode,
    tries: (key) => readFileSync(log(key), "utf8").split("\n").length - 1,
  };
}

/** So that `serve` does not look by itself while the test does. Returns the operation's state. */
function putOffLooks(home, key) {
  return inLedger(home, async (ledger) => {
    const { id } = await findOperation(ledger.store, key);
    return withOperation(ledger, id, async (locked, operation) => {
      if (operation.state === "unknown") await change(locked, operation, { set: { dueAt: Date.now() + 3_600_000 } });
      return operation.state;
    });
  });
}

test("a link to an item asks for a token, then opens the item, and the token leaves the address", async () => {
  const { home, url } = await start();
  const id = await hold(home, "Plan the party");
  const page = await openTab(browser, `${url}#/review/${id}`, { ...PHONE, expected: /status of 401|ERR_INCOMPLETE/ });
  await shows(page, "clawmend page");
  for (const wrong of ["clawmend_0000", "不是令牌"]) {
    await page.getByLabel("Token or link").fill(wrong);
    await button(page, "Sign in").click();
    await shows(page, "That token was not accepted");
  }

  const link = JSON.parse((await clawmend(home, ["page", "--json"])).stdout);
  const asked = [];
  page.on("request", (sent) => asked.push(`${sent.method()} ${sent.url()}`));
  await page.getByLabel("Token or link").fill(` ${link.url} `);
  await button(page, "Sign in").click();
  await shows(page, "Plan the party");
  await soon(() => page.title()).toMatch(/^\(1\) This output was held/);

  // A stale link does not sign its reader out.
  await Promise.all([page.waitForResponse((got) => got.status() === 401), page.goto(`${url}#token=clawmend_0000`)]);
  await soon(() => page.evaluate(() => localStorage["clawmend.token"])).toBe(link.token);
  await page.goto(link.url);
  await soon(() => page.url()).not.toContain("token");
  await page.reload();
  await shows(page, "Plan the party");
  const { entries } = await (await page.context().newCDPSession(page)).send("Page.getNavigationHistory");
  expect(entries.filter((entry) => entry.url.includes("token"))).toEqual([]);
  expect(page.url()).toBe(`${url}#/review/${id}`);
  expect(asked.filter((one) => !one.startsWith("GET") || one.includes(link.token))).toEqual([]);
  expect(await openIds(home)).toEqual([id]);

  await button(page, "Edit 1").click();
  await button(page, "Account").click();
  await button(page, "Sign out").click();
  await shows(page, "Token or link");
  expect(await page.evaluate(() => [localStorage.length, sessionStorage.length])).toEqual([0, 0]);

  await page.goto(link.url);
  await shows(page, "Plan the party");
  removeTokens(home, link.name);
  await shows(page, "That token was not accepted");
});

test("after a restart of serve, the keyboard alone says that a write did not happen, and it then runs", async () => {
  const { home, url, open, stop } = await start();
  const { pay, tries } = payments(home);
  expect([await pay("rent"), await pay("rent"), tries("rent")]).toEqual([75, 75, 1]);
  const page = await open("/", { ...DESKTOP, expected: /net::ERR_/ });
  await soon(() => page.title()).toBe("(1) Overview · clawmend");
  await stop();
  await page.getByText("Not connected").waitFor();
  await serve(home, ["--port", new URL(url).port]);
  await page.getByText("Not connected").waitFor({ state: "detached" });

  const press = async (target) => tabTo(target).then(() => page.keyboard.press("Enter"));
  await page.keyboard.press("Tab");
  expect(await focused(page)).toBe("Skip to content");
  await page.keyboard.press("Enter");
  expect([await focused(page), page.url()]).toEqual(["Overview", `${url}#/`]);
  await press(page.getByRole("link", { name: "It is not known" }));
  await soon(() => focused(page)).toBe("It is not known whether this took effect");

  await press(button(page, "It did not happen"));
  await soon(() => focused(page)).toBe("Cancel");
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  expect([await focused(page), await openIds(home)]).toEqual(["It did not happen", [1]]);
  await page.keyboard.press("Enter");
  await press(button(page, "Yes, go ahead"));
  await soon(() => focused(page)).toMatch(/Approved.*by ada.*Over to you.*clawmend run/);

  expect([await pay("rent"), tries("rent")]).toEqual([0, 2]);
  await soon(() => outcomeOf(page)).toMatch(/Finished\s+It took effect/);
  expect(await page.title()).not.toContain("(");
});

test("a write that happened is answered as done, and a second look settles another", async () => {
  const { home, open } = await start();
  const { pay, tries } = payments(home);
  const proof = join(home, "proof");
  const check = ["--settle", "0s", "--check", `test -e "${proof}"`];
  expect([await pay("rent"), await pay("tax", check)]).toEqual([75, 75]);

  const page = await open("/review/1");
  await page.getByText("Add a receipt").click();
  await page.getByLabel("An id or a link").fill("tr_81 收据");
  await button(page, "It happened").click();
  await soon(() => outcomeOf(page)).toMatch(/by ada.*It took effect/s);
  expect([await pay("rent"), tries("rent")]).toEqual([0, 1]);
  await page.getByRole("link", { name: "Ledger entry" }).click();
  await shows(page, "tr_81 收据");

  await visit(page, "/review/2");
  await soon(() => putOffLooks(home, "tax")).toBe("unknown");
  await button(page, "Look again").click();
  await shows(page, "It is still not known");
  await soon(() => putOffLooks(home, "tax")).toBe("unknown");
  writeFileSync(proof, "");
  await button(page, "Look again").click();
  await soon(() => outcomeOf(page)).toMatch(/Settled itself.*It took effect/s);
  expect([await pay("tax", check), tries("tax")]).toEqual([0, 1]);

  await visit(page, "/ledger");
  await page.getByRole("searchbox").fill("tax");
  await page.keyboard.press("Enter");
  await soon(() => page.locator(".row").allInnerTexts()).toEqual([expect.stringMatching(/tax.*Took effect/s)]);
});

test("a held delete shows its files, and once it is allowed passes the plugin's gate", async () => {
  const { cwd } = createGround({ "big/合同.bin": 2 ** 15 });
  const confirmations = { delete: { max_size_mb: 1 / 64 } };
  const host = await startHost({ workspace: cwd, file_operations: { confirmations } });
  onTestFinished(() => host[Symbol.asyncDispose]());
  const remove = async () => (await host.startRun()).exec("rm -rf big");
  expect(await remove()).toContain("nothing was deleted");

  const page = await (await start(host.home)).open("/review/1");
  await shows(page, "big/合同.bin");
  // Wherever the second half of a double tap lands, it confirms nothing.
  await button(page, "Allow the delete").click();
  await button(page, "Yes, go ahead").dispatchEvent("click", { detail: 2 });
  await button(page, "Cancel").click();
  expect(await remove()).toContain("#1");

  await pressAndConfirm(page, "Allow the delete");
  await soon(() => outcomeOf(page)).toContain("Over to you");
  expect(await remove()).toBe("ran");
  await soon(() => outcomeOf(page)).toContain("The call was let through");
});

test("outputs that the relay held are picked, edited and rejected, and a repeat gets what was accepted", async () => {
  const provider = await startProvider((_, earlier) => ({ text: `{"budget":${9000 + earlier}}` }));
  onTestFinished(provider.stop);
  const home = temporaryHome();
  writeContract(home);
  const { url, open } = await start(home, ["--upstream", `${provider.origin}/v1`]);
  async function ask(content) {
    const body = JSON.stringify({ model: "m", messages: [{ role: "user", content }] });
    const headers = { "content-type": "application/json" };
    const response = await fetch(new URL("/v1/chat/completions", url), { method: "POST", headers, body });
    return response.ok ? (await response.json()).choices[0].message.content : response.status;
  }
  expect([await ask("pick"), await ask("edit"), await ask("insist"), await ask("reject")]).toEqual(Array(4).fill(422));

  const page = await open("/review/1", DESKTOP);
  const [first, second] = [1, 2].map((number) => page.getByRole("article", { name: `Candidate ${number}` }));
  const budget = await second.locator("mark").innerText();
  expect(budget).toMatch(/^900\d$/);
  expect((await first.boundingBox()).y).toBe((await second.boundingBox()).y);
  const comparison = await saved(page, "Save comparison");
  expect(comparison).toEqual({ name: "clawmend-item-1.html", text: expect.stringContaining(budget) });
  await pressAndConfirm(page, "Accept 2");
  await soon(() => outcomeOf(page)).toContain("send the same request again");
  expect(await ask("pick")).toBe(`{"budget":${budget}}`);
  await soon(() => outcomeOf(page)).toContain("The program got it");

  await visit(page, "/review/2");
  await button(page, "Edit 1").click();
  const editor = page.getByLabel("Your edit of candidate 1");
  await editor.fill('{"budget":7777}');
  await shows(page, "7777 is out of range");
  const edit = '{"budget": 1200, "note": "预算 <b>"}';
  await editor.fill(edit);
  await button(page, "Reject").click();
  await shows(page, "What you typed will be lost");
  await page.reload();
  await shows(page, "It meets the contract");
  await button(page, "Accept the edit").click();
  await soon(() => outcomeOf(page)).toContain("Your edit is accepted");
  expect([await ask("edit"), await editor.count()]).toEqual([edit, 0]);

  await visit(page, "/review/3");
  await button(page, "Edit 1").click();
  await editor.fill('{"budget":6000}');
  await shows(page, "6000 is out of range");
  await pressAndConfirm(page, "Accept the edit");
  await soon(() => outcomeOf(page)).toContain("Your edit is accepted");
  expect(await ask("insist")).toBe('{"budget":6000}');

  await visit(page, "/review/4");
  await button(page, "Reject").click();
  await soon(() => outcomeOf(page)).toMatch(/Rejected.*dropped/s);
  expect(await ask("reject")).toBe(422);
  await page.getByRole("link", { name: "Timeline" }).click();
  await soon(() => page.locator(".steps").innerText()).toMatch(/Check.*held for review.*Decision.*ada/s);
});

test("a repair shows its diff, is made and is undone, and a file comes back from the trash", async () => {
  const home = temporaryHome();
  const { items, configFile, trashedFile } = await seedHome(home);
  const config = () => readFileSync(configFile, "utf8");
  const before = config();
  const page = await (await start(home)).open(`/review/${items.repair_offered}`);
  expect(await page.locator(".line.added").innerText()).toMatch(/mode.*local/);
  await button(page, "Make the repair").click();
  await soon(() => outcomeOf(page)).toMatch(/The repair was made.*kept/);
  expect(config()).toMatch(/mode"?: "local"/);

  await visit(page, "/repairs");
  const repair = page.getByRole("article").filter({ hasText: "Set gateway.mode to local" });
  await button(repair, "Undo").click();
  await button(page, "Yes, go ahead").click();
  await repair.getByText("Undone", { exact: true }).waitFor();
  expect([config(), existsSync(trashedFile)]).toEqual([before, false]);

  await pressAndConfirm(page, "Restore");
  await button(page, "Restore").waitFor({ state: "detached" });
  expect(readFileSync(trashedFile, "utf8")).toBe("# 会议纪要\n");
});

test("news moves no control, takes no focus and drops no edit, and a hidden tab rests", async () => {
  const { home, open } = await start();
  writeContract(home);
  const page = await open("/review", { ...PHONE, expected: /status of (409|503)/ });
  await shows(page, "Nothing needs you");
  const [one, two] = [await hold(home, "one"), await hold(home, "two")];
  const row = (id) => page.locator(`a[href="#/review/${id}"]`);
  await Promise.all([row(one).waitFor(), row(two).waitFor()]);
  const places = () => Promise.all([row(one).boundingBox(), row(two).boundingBox()]);
  const before = await places();
  await row(one).focus();
  const three = await hold(home, "three");
  await decideAs(home, "li wei", two);
  await Promise.all([row(three).waitFor(), shows(page, `Item ${two} is no longer open`)]);
  expect([await places(), await focused(page)]).toEqual([before, expect.stringContaining(`#${one}`)]);

  const error = { en: "The database is down.", zh: "" };
  await page.route("**/review?*", (route) => route.fulfill({ status: 503, json: { error } }));
  const unseen = await hold(home, "unseen");
  await page.getByText("This may be out of date. The database is down.").waitFor();
  expect(await places()).toEqual(before);
  await page.unrouteAll();
  await Promise.all([page.getByText("out of date").waitFor({ state: "detached" }), decideAs(home, "li wei", unseen)]);

  await page.getByRole("radio", { name: "Closed" }).check();
  await shows(page, "li wei");
  const place = await row(two).boundingBox();
  await decideAs(home, "li wei", three);
  await button(page, "Show 1 new").waitFor();
  expect([await row(two).boundingBox(), await row(three).count()]).toEqual([place, 0]);
  await button(page, "Show 1 new").click();

  await row(three).waitFor();
  await visit(page, `/review/${one}`);
  const reject = await button(page, "Reject").boundingBox();
  const evidence = JSON.stringify({ task: "one", reason: "and much more ".repeat(20) });
  await inLedger(home, ({ store }) =>
    store.updateTable("review_items").set({ evidence }).where("id", "=", one).execute(),
  );
  await decideAs(home, "li wei", await hold(home, "to stir the stream"));
  await button(page, "Show new evidence").waitFor();
  expect(await button(page, "Reject").boundingBox()).toEqual(reject);
  await button(page, "Show new evidence").click();
  await shows(page, "and much more");

  await button(page, "Edit 1").click();
  const editor = page.getByRole("textbox");
  await editor.fill('{"budget": 12');
  const box = await editor.boundingBox();
  await decideAs(home, "li wei", one);
  await shows(page, "li wei decided this while you had it open");
  await page.keyboard.type("00}");
  expect([await editor.inputValue(), await editor.boundingBox()]).toEqual(['{"budget": 1200}', box]);

  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, value);
  const four = await hold(home, "four");
  await soon(() => page.title()).toMatch(/^\(1\)/);
  await visit(page, `/review/${four}`);
  await Promise.all([page.waitForEvent("requestfailed", (sent) => sent.url().endsWith("/changes")), setHidden(true)]);
  // So that the page cannot learn of the rival's decision before its own is sent.
  await page.route("**/decision", (route) => decideAs(home, "li wei", four).then(() => route.continue()));
  await button(page, "Accept 1").click();
  await shows(page, "li wei decided first");
  expect(await inLedger(home, ({ store }) => findItem(store, four))).toMatchObject({ status: "rejected" });
  expect(await page.title()).toMatch(/^\(1\)/);
  await setHidden(false);
  await soon(() => page.title()).not.toContain("(");
});

test("every view fits a phone, keeps hostile text as text, is accessible, and has no verdict for a reader", async () => {
  const home = temporaryHome();
  const { items, closedOutput } = await seedHome(home);
  const long = `${HOSTILE}\u202e${"W".repeat(300)}`;
  const hostile = await hold(home, long, long, long);
  const { url, open } = await start(home);
  const page = await open("/ledger", { ...PHONE, locale: "zh-CN", colorScheme: "dark" });
  const effect = (await page.locator(".row").first().getAttribute("href")).slice(1);
  const ids = [...Object.values(items), closedOutput];
  const views = ["/", "/review", "/runs", "/ledger", effect, "/repairs", `/runs/${effect.split("/")[2]}`];
  const look = () => page.evaluate(() => [document.documentElement.lang, document.documentElement.dataset.theme]);
  expect(await look()).toEqual(["zh-CN", "dark"]);

  async function inspect(path, isAudited) {
    await visit(page, path);
    const found = await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const injected = document.querySelectorAll("#app :is(img, script, [style], [onerror])").length;
      return { width: document.documentElement.scrollWidth, injected, text: document.body.textContent };
    });
    expect(found, path).toEqual({ width: 360, injected: 0, text: expect.not.stringContaining(SECRET) });
    if (!isAudited) return;
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${path} ${id} ${html}`))).toEqual([]);
  }
  await page.evaluate(axe.source);
  const audited = ["/", "/repairs", effect, `/review/${items.output_invalid}`, `/review/${items.effect_unknown}`];
  for (const path of [...views, ...[...ids, hostile].map((id) => `/review/${id}`)])
    await inspect(path, audited.includes(path));
  expect(await page.locator(".candidate .lines").innerText()).toContain(HOSTILE);
  expect(await page.locator("main").innerText()).not.toContain("\u202e");

  await button(page, "English").click();
  await button(page, "Switch to the light theme").click();
  await page.reload();
  expect(await look()).toEqual(["en", "light"]);
  await page.evaluate(axe.source);
  for (const path of audited) await inspect(path, true);

  await page.goto(`${url}#token=${addToken(home, { name: "guest", role: "read" })}`);
  await shows(page, "Your token can only read");
  for (const path of ["/", "/repairs", ...ids.map((id) => `/review/${id}`)]) {
    await visit(page, path);
    const labels = await page.locator("main .button").allInnerTexts();
    expect(labels.filter((label) => !/^(Save|Hide)/.test(label))).toEqual([]);
  }
});

test("a new user runs the drill, reads the figures of a period, and saves its report", async () => {
  const page = await (await start()).open("/", DESKTOP);
  await shows(page, "clawmend setup");
  await button(page, "Run the drill").click();
  await shows(page, "The drill is running");

  const lagging = async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), isCounted: false } });
  await page.route("**/overview?range=24h", lagging);
  await page.getByRole("radio", { name: "24 h" }).check();
  await shows(page, "still being counted");
  await page.unrouteAll({ behavior: "wait" });
  await page.getByText("still being counted").waitFor({ state: "detached" });
  await page.getByText("All figures as a table").click();
  await soon(() => page.locator("tbody tr").count()).toBe(24);
  const report = await saved(page, "Save report");
  expect(report).toEqual({ name: "clawmend-report-24h.html", text: expect.stringMatching(/^<!doctype html>/i) });

  await page.getByText(/^\d+ of \d+ protections fired$/).click({ timeout: 180_000 });
  await shows(page, "withheld-answer");
});

test("a press decides only the item on the screen, though its number has gone to another", async () => {
  const { home, open } = await start();
  const page = await open(`/review/${await hold(home, "The first")}`, { ...DESKTOP, expected: /409/ });
  await shows(page, "The first");
  const another = { opened_at: 1, evidence: JSON.stringify({ task: "Another" }) };
  await inLedger(home, ({ store }) => store.updateTable("review_items").set(another).execute());
  await hold(home, "News");
  await button(page, "Show new evidence").waitFor();
  await button(page, "Reject").click();
  await shows(page, "now another item's");
  expect(await openIds(home)).toEqual([1, 2]);
});
