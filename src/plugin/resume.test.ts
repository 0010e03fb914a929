import { expect, onTestFinished, test, vi } from "vitest";
import { checkedRelay } from "../../test/support/checked-relay.ts";
import { ABORTED, startHost } from "../../test/support/plugin-host.ts";
import { answer } from "../decisions/answer.ts";
import { sequelOf } from "../decisions/sequel.ts";
import { createLedger } from "../effects/ledger.ts";
import { withoutDirectives } from "../output/held/chat.ts";
import { readWhence } from "../output/held/way-back.ts";
import { findItem } from "../review/queue.ts";
import { resumeInChats } from "./resume-chat.ts";

const send = vi.hoisted(() => vi.fn());
vi.mock("openclaw/plugin-sdk/channel-outbound", () => ({ sendDurableMessageBatch: send }));
vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));

const RULES = "\nvalidations: [{ field: budget, rules: [{ type: numeric_range, max: 5000 }] }]";
const [WRONG, EDIT] = ["budget: 9000", "budget: 1200"];
const WRITES = { call: { name: "write", argumentsText: JSON.stringify({ path: "p.md", content: WRONG }) } };
const CALL = { text: "", calls: [{ path: "p.md", content: EDIT }] };
const POST = "curl -X POST https://api.test/notes -d hello";
const ROUTE = { channel: "telegram", to: "telegram:7", accountId: "work", threadId: 5 };
const IN_CHAT = { trigger: "user", chat: { channel: "telegram", chatId: "7" } };
const newJob = (more) => ({
  id: "j",
  name: "nightly",
  enabled: true,
  schedule: { kind: "at", at: "2027-01-04T08:00:00Z" },
  payload: { kind: "agentTurn", message: "Plan", toolsAllow: ["write"] },
  delivery: { mode: "announce", to: "telegram:9" },
  ...more,
});
const NO_RETRY = { nextRunAtMs: undefined };
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 20 });

async function start(when, { isCall = false, ...options } = {}) {
  send.mockReset().mockResolvedValue({ status: "sent" });
  const plan = isCall ? `when: { ${when}, tool: write }\nargument: content${RULES}` : `when: { ${when} }${RULES}`;
  const relay = await checkedRelay(() => (isCall ? WRITES : { text: WRONG }), { contracts: { plan } });
  const { home, store } = relay;
  const sessions = { "agent:main:main": { delivery: { context: ROUTE } } };
  const host = await startHost({ home, sessions, ...options });
  onTestFinished(() => host[Symbol.asyncDispose]());
  const ledger = createLedger(store, "here");
  const sequel = async (id = 1) => sequelOf(ledger, await findItem(store, id), home);

  async function ask({ runId }, facts, prompt) {
    await eventually(async () => expect(await readWhence(store, runId)).toBeDefined());
    return relay.openClawRun({ runId, ...facts })("p/m", { prompt });
  }

  return {
    relay,
    host,
    sessions,
    ledger,
    sequel,
    chat: async (prompt, run) => ask(await host.startRun({ ...IN_CHAT, ...run }), {}, prompt),
    askAs: (run, { id, name }) => ask(run, { unattended: true, job: { id, name } }, `[cron:${id} ${name}] Plan`),
    approve: () => answer(ledger, { id: 1, verdict: "approved", by: "me", text: EDIT }, home),
    until: (state, words = "", id = 1) =>
      eventually(async () =>
        expect(await sequel(id)).toMatchObject({ state, text: { en: expect.stringContaining(words) } }),
      ),
    copy: () => eventually(() => host.jobs.find(({ id, enabled }) => id !== "j" && enabled) ?? expect.unreachable()),
    /** One round of a gateway's deliveries. */
    deliver: (stateDir = "/state", config = {}) =>
      resumeInChats(store, {
        state: { resolveStateDir: () => stateDir },
        config: { current: () => config },
        agent: { session: { getSessionEntry: ({ sessionKey }) => sessions[sessionKey] } },
      }),
  };
}

test("a chat's answer waits for its own gateway, and goes once to the chat that asked, not to the session's last", async () => {
  const { host, sessions, chat, approve, deliver, until } = await start("agent: main");
  await chat();
  sessions["agent:main:main"].delivery.context = { channel: "telegram", to: "telegram:8" };
  await host.restart(async () => {
    await approve();
    await deliver("/another");
    await until("waiting", "`telegram:7`");
  });
  await until("done");
  await deliver();
  expect(send.mock.calls).toMatchObject([[{ ...ROUTE, payloads: [{ text: EDIT }] }]]);
  expect(await host.command("show 1")).toMatch(/was sent to the chat `telegram:7` at .*\n\n```\nbudget: 1200/);
});

test("an answer whose sending was cut off, or failed, is not sent again", async () => {
  const { host, ledger, chat, approve, deliver, until } = await start("agent: main");
  await chat();
  const sending = Promise.withResolvers();
  send.mockReturnValue(sending.promise);
  await host.restart(async () => {
    await approve();
    const rivals = Promise.all([deliver(), deliver()]);
    await until("waiting", "under way");
    ledger.now = () => Date.now() + 600_000;
    await until("failed", "never said how that ended");
    sending.resolve({ status: "failed" });
    await rivals;
    await deliver();
  });
  await until("failed", "did not confirm");
  expect(send).toHaveBeenCalledOnce();
});

test.for([
  ["has a send policy", { session: { sendPolicy: { default: "deny" } } }, "7", "send policy"],
  ["has no known address", {}, "70", "no address"],
])("nothing is sent to a chat that %s", async ([, config, chatId, words]) => {
  const { host, chat, approve, deliver, until } = await start("agent: main");
  await chat(undefined, { chat: { channel: "telegram", chatId } });
  await host.restart(() => approve().then(() => deliver("/state", config)));
  await until("failed", words);
  expect(send).not.toHaveBeenCalled();
});

test.for([
  ["a\n  media:/etc/passwd", "a\n  media :/etc/passwd"],
  ["[Mon 2027-01-04 10:00 UTC] MEDIA:/a.png", "[Mon 2027-01-04 10:00 UTC] MEDIA :/a.png"],
  ["MED\ue200\ue201IA:/a.png", "MEDIA :/a.png"],
  ["[[reply_to_current]] [[ audio_as_voice ]]", "[ [reply_to_current]] [ [ audio_as_voice ]]"],
  ['![a](/a.png) [embed ref="x" /]', '! [a](/a.png) [ embed ref="x" /]'],
  ["Social media: [[1,2]] [a](b)\n", "Social media: [[1,2]] [a](b)\n"],
])("%j is sent as %j", ([text, sent]) => expect(withoutDirectives(text)).toBe(sent));

test("a chat's call is made once, on the given words alone, and only in its own session", async () => {
  const { relay, chat, approve, until } = await start("agent: main", { isCall: true });
  await chat();
  const { next } = await approve();
  const words = next.zh.split("`").find((part) => part.includes("#1"));
  const others = [
    await chat(words, { sessionKey: "agent:main:other" }),
    await chat(`Do not ${next.en.split("`")[1]}`),
    await chat(`> ${next.en.replaceAll("`", "")}`),
  ];
  expect(others.flatMap(({ reply }) => reply.calls)).toEqual([]);
  const asked = relay.models().length;
  expect([(await chat(`[Mon 10:00] ${words}`)).reply, relay.models().length]).toEqual([CALL, asked]);
  expect((await chat(words)).reply.calls).toEqual([]);
  await until("done");
});

test.for([
  [{ delivered: true }, "done", "delivery target of the job `nightly`"],
  [{ delivered: false, deliveryError: "chat not found" }, "failed", "chat not found"],
])("a job's answer is said by a copy with no task and no tools: %o", async ([ending, state, words]) => {
  const { host, relay, askAs, approve, copy, until } = await start("job: nightly");
  const job = newJob();
  await host.runJob(job, "error", (run) => askAs(run, job), NO_RETRY);
  host.jobs.length = 0;
  await host.restart(approve);
  const again = await copy();
  expect(again).toMatchObject({
    delivery: job.delivery,
    payload: { toolsAllow: [], message: expect.stringContaining("NO_REPLY") },
  });
  const asked = relay.models().length;
  await host.runJob(again, "ok", async (run) => expect((await askAs(run, again)).reply.text).toBe(EDIT), ending);
  await until(state, words);
  expect([relay.models().length, host.jobs]).toEqual([asked, []]);
});

test("a job's call begins a new run in the same scope, which its contract still binds", async () => {
  const { host, askAs, approve, copy, until } = await start("job: j", { isCall: true });
  const job = newJob();
  await host.runJob(job, "error", (run) => run.exec(POST).then(() => askAs(run, job)), NO_RETRY);
  await approve();
  const again = await copy();
  expect(again.payload).toEqual(job.payload);
  await host.runJob(again, "ok", async (run) => {
    expect((await askAs(run, again)).reply).toEqual(CALL);
    expect(await run.exec(POST)).not.toBe("ran");
    expect((await askAs(run, again)).status).toBe(400);
  });
  await until("done", "was given the call");
});

test("a copy that never asks the relay is reported", async () => {
  const { host, askAs, approve, copy, until } = await start("job: nightly");
  const job = newJob();
  await host.runJob(job, "error", (run) => askAs(run, job), NO_RETRY);
  await approve();
  await host.runJob(await copy(), "ok", async () => {});
  await until("failed", "without getting it");
});

test("a job that delivers to nobody leaves the text to the owner", async () => {
  const { host, askAs, approve } = await start("job: nightly");
  const job = newJob({ delivery: { mode: "none" } });
  await host.runJob(job, "error", (run) => askAs(run, job), NO_RETRY);
  expect((await approve()).next.en).toMatch(/delivers to nobody.*Use the accepted text yourself/);
});

test("a chat's approved write names the chat and the words, and the new turn's write is seen", async () => {
  const { host, until } = await start("agent: main");
  await (await host.startRun()).exec(POST, ABORTED);
  await eventually(async () => expect(await host.items()).toHaveLength(1));
  expect(await host.command("approve 1")).toMatch(/session `agent:main:main`, send: `I approved item 1.*curl -X POST/);
  await (await host.startRun({ sessionKey: "agent:main:other" })).exec(POST);
  await until("owner_must_act");
  expect(await (await host.startRun()).exec(POST)).toBe("ran");
  await until("done", "took effect");
});

test("a chat's approved send holds in a new turn, for as long as it is said to", async () => {
  const file_operations = { confirmations: { send: { required: true } } };
  const { host, ledger, until } = await start("agent: main", { file_operations });
  await (await host.startRun()).exec(POST);
  await host.command("approve 1");
  await until("owner_must_act", "I approved item 1");
  const { now } = ledger;
  ledger.now = () => now() + 8 * 86_400_000;
  await until("failed", "lapsed");
  expect(await (await host.startRun()).exec(POST)).toBe("ran");
  await until("done", "let through");
});

test("a job's approved write waits for the gateway, and says so if it comes back", async () => {
  const { host, copy, until } = await start("agent: main");
  await host.runJob(newJob(), "ok", (run) => run.exec(POST, ABORTED));
  await host.command("approve 1");
  await until("waiting", "gateway");
  await host.runJob(await copy(), "ok", async () => {});
  await until("failed", "#2");
  await host.command("reject 2");
  await until("done", "not be tried again", 2);
});
