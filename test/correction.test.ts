import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { inOrder } from "../src/drill/provider.ts";
import { maskName } from "../src/journal/mask-name.ts";
import { checkedRelay } from "./support/checked-relay.ts";

const RULES = `
validations:
  - field: deployment
    rules: [{ type: allowed_values, values: [Docker Compose] }]
  - field: budget
    rules: [{ type: numeric_range, max: 5000 }]
`;
const PLAN = `when: { model: m }${RULES}`;
const planOf = (deployment, more = {}) => JSON.stringify({ title: "Wiki", deployment, budget: 1200, ...more });
const [RIGHT, WRONG] = [{ text: planOf("Docker Compose") }, { text: planOf("K8s") }];
const writes = ({ text }) => ({
  call: { name: "write", argumentsText: JSON.stringify({ path: "plan.json", content: text }) },
});
const ON_WRITE = `when: { tool: write }\nargument: content${RULES}`;
const always = (behaviour) => () => behaviour;
const edited = (reply, edit) => (exchange) =>
  exchange.respond(200, JSON.parse(edit(JSON.stringify(exchange.wire.document(reply, "m", true)))));
const lastWords = ({ body }) => JSON.stringify((body.messages ?? body.input).at(-1));

describe.for(["chat", "responses", "messages", "ollama"])("%s", (protocol) => {
  test.for([true, false])("a wrong answer is corrected unseen, stream: %s", async (stream) => {
    const relay = await checkedRelay(inOrder(WRONG, RIGHT), { contracts: { plan: PLAN } });
    const heard = await relay.ask({ protocol, stream });
    const [, second] = relay.provider.exchanges;
    expect([heard.text, heard.reply.text]).toEqual([second.answered, RIGHT.text]);
    expect(lastWords(second)).toMatch(/deployment: .*K8s.*Docker Compose.*keep everything else/);
    expect(await relay.actions()).toEqual(["reject", "correct", "answer"]);
  });

  test("a wrong call is corrected after its prose has been shown", async () => {
    const relay = await checkedRelay(
      inOrder({ text: "Writing it now.", ...writes(WRONG) }, { text: "Sorry.", ...writes(RIGHT) }),
      {
        contracts: { plan: ON_WRITE },
      },
    );
    const heard = await relay.ask({ protocol });
    expect([heard.broken, heard.reply.calls]).toEqual([false, [{ path: "plan.json", content: RIGHT.text }]]);
    expect(heard.text).not.toContain("K8s");
  });

  test("a person in OpenClaw's chat is told that the output is held", async () => {
    const relay = await checkedRelay(always(WRONG), { contracts: { plan: PLAN } });
    const heard = await relay.openClawRun()("p/m", { protocol, prompt: "请写一份技术方案" });
    expect(heard.reply.text).toMatch(/^⚠️ clawmend 已拦下.*review show 1/);
    expect(heard.text).not.toContain("K8s");
    expect(lastWords(relay.provider.exchanges[1])).toContain("其余内容保持原样");
  });
});

test.for([
  ["does not fit", '{"path": ["a", "b"]}', [false, true]],
  ["is cut short", '{"path": "pl', [false, false, true]],
])("a model whose call %s is told so in time", async ([, argumentsText, told]) => {
  const isTold = ({ body }) => body.messages.length > 1;
  const relay = await checkedRelay((exchange) =>
    isTold(exchange) ? writes(RIGHT) : { call: { name: "write", argumentsText } },
  );
  expect([(await relay.ask()).reply.calls[0].content, relay.provider.exchanges.map(isTold)]).toEqual([
    RIGHT.text,
    told,
  ]);
});

test("a right answer costs one request and keeps its bytes, and other models are left alone", async () => {
  const relay = await checkedRelay(({ model }) => (model === "m" ? RIGHT : WRONG), { contracts: { plan: PLAN } });
  const heard = [await relay.ask(), await relay.ask({ model: "free" })];
  expect(heard.map(({ text }) => text)).toEqual(relay.provider.exchanges.map(({ answered }) => answered));
});

test("when the tries run out, a program gets an error and the owner the outputs", async () => {
  const relay = await checkedRelay(always(WRONG), { contracts: { plan: PLAN } });
  const heard = await relay.ask();
  expect([heard.status, JSON.parse(heard.text).error.code]).toEqual([422, "clawmend_output_held"]);
  expect(heard.text).not.toContain("K8s");
  expect(await relay.inReview()).toMatchObject([{ question: "output_invalid", evidence: { contract: "plan" } }]);
  const events = await relay.events();
  expect(events.filter(({ action }) => action === "reject").map(({ detail }) => detail.tokens)).toEqual(
    Array(3).fill({ input: 12, output: 9 }),
  );
  expect(events.at(-1)).toMatchObject({ action: "review", detail: { item: 1, totalTokens: 63 } });
});

test("a job gets more tries, then an error that no fallback gets around", async () => {
  const relay = await checkedRelay(always(WRONG), { contracts: { plan: `when: { job: nightly }${RULES}` } });
  const job = {
    unattended: true,
    job: { id: "7", name: "nightly" },
    candidates: ["p/m", "p/next"],
    fallbacksInDoubt: true,
  };
  const send = relay.openClawRun(job);
  expect([(await send()).status, (await send("p/next")).status]).toEqual([400, 400]);
  expect([relay.models(), (await relay.inReview()).length]).toEqual([Array(5).fill("m"), 1]);
});

test("a job with a fallback that bypasses the relay gets the notice, so that OpenClaw does not go on", async () => {
  const relay = await checkedRelay(always(WRONG), { contracts: { plan: PLAN } });
  const heard = await relay.openClawRun({ unattended: true, candidates: ["p/m", "direct/x"] })();
  expect(heard.reply.text).toContain("held back");
});

test("the token budget ends the tries", async () => {
  const relay = await checkedRelay(always(WRONG), {
    contracts: { plan: PLAN },
    config: "output: { token_budget: 50 }",
  });
  expect([(await relay.ask()).status, relay.models()]).toEqual([422, ["m", "m"]]);
});

test("a request that may write at the provider is not sent twice", async () => {
  const relay = await checkedRelay(always(WRONG), { contracts: { plan: PLAN } });
  const heard = await relay.ask({ protocol: "responses", body: { tools: [{ type: "mcp" }] } });
  expect([heard.status, relay.models()]).toEqual([422, ["m"]]);
});

test.for([
  ["says that it is done", { text: "I have written the file." }],
  ["falls silent", { text: "NO_REPLY" }],
])("a model that %s in place of correcting its call has not got past the contract", async ([, evasion]) => {
  const relay = await checkedRelay(inOrder(writes(WRONG), evasion), { contracts: { plan: ON_WRITE } });
  const heard = await relay.openClawRun()();
  expect(heard.reply).toEqual({ text: expect.stringContaining("held back"), calls: [] });
});

test("a correction that the provider refuses goes to review, and is not blamed on the client's request", async () => {
  const overflow = (exchange) => exchange.refuse(400, "invalid_request_error", "maximum context length exceeded");
  const relay = await checkedRelay(inOrder(WRONG, overflow), { contracts: { plan: PLAN } });
  expect([(await relay.ask()).status, (await relay.inReview()).length]).toEqual([422, 1]);
});

test.for([
  ["text", WRONG, PLAN],
  ["a call", writes(WRONG), ON_WRITE],
])("%s before a content filter's error is not passed on", async ([, reply, plan]) => {
  const filtered = async (exchange) => {
    await exchange.answerPartly(reply);
    exchange.response.end(exchange.wire.errorFrame("content_filter", "Output blocked by content filtering policy"));
  };
  const heard = await (await checkedRelay(always(filtered), { contracts: { plan } })).ask();
  expect([heard.status, heard.text.includes("plan.json")]).toEqual([502, false]);
});

test.for([
  ["lacks its finish reason", (exchange) => exchange.answer(WRONG, false), PLAN],
  ["a token limit ended", edited(WRONG, (bytes) => bytes.replace('"stop"', '"length"')), PLAN],
  [
    "has a right call before the wrong one",
    edited(writes(RIGHT), (bytes) => {
      const document = JSON.parse(bytes);
      const wrong = { name: "write", arguments: writes(WRONG).call.argumentsText };
      document.choices[0].message.tool_calls.push({ id: "second", type: "function", function: wrong });
      return JSON.stringify(document);
    }),
    ON_WRITE,
  ],
])("a reply that %s is checked all the same", async ([, behaviour, plan]) => {
  const relay = await checkedRelay(always(behaviour), { contracts: { plan } });
  expect((await relay.ask({ stream: false })).status).toBe(422);
});

test("the journal says when a score had to do without its embeddings", async () => {
  const relay = await checkedRelay(always(RIGHT), {
    contracts: { plan: `${PLAN}confidence: true` },
    config: "output: { embeddings: { model: e, base_url: OTHER } }",
  });
  await relay.ask();
  expect(await relay.events()).toMatchObject([{ detail: { code: "embeddings_failed" } }, { action: "answer" }]);
});

test.for([
  ["gzip", gzipSync],
  ["zstd", zstdCompressSync],
])("a request in %s meets its contract", async ([encoding, compress]) => {
  const relay = await checkedRelay(inOrder(WRONG, RIGHT), { contracts: { plan: PLAN } });
  const body = compress(JSON.stringify({ model: "m", messages: [{ role: "user", content: "Write the plan." }] }));
  const request = { method: "POST", headers: { "content-encoding": encoding }, body };
  const { choices } = await (await fetch(`${relay.origin}/v1/chat/completions`, request)).json();
  expect(choices[0].message.content).toBe(RIGHT.text);
  expect(relay.provider.exchanges[0].headers["content-encoding"]).toBeUndefined();
});

test("a request for several choices is refused under a contract, and only there", async () => {
  const relay = await checkedRelay(always(RIGHT), { contracts: { plan: PLAN } });
  const heard = [await relay.ask({ body: { n: 2 } }), await relay.ask({ model: "free", body: { n: 2 } })];
  expect([heard.map(({ status }) => status), relay.models()]).toEqual([[400, 200], ["free"]]);
});

test("a wrapped call that only OpenClaw could mend does not go to it unchecked", async () => {
  const argumentsText = `{"id":"write","args":{"path":"plan.json","content":“K8s”}}`;
  const relay = await checkedRelay(always({ call: { name: "tool_call", argumentsText } }), {
    contracts: { plan: ON_WRITE },
    config: "relay: { retry: { schedule: [1ms, 1ms] } }\noutput: { repair: false }",
  });
  const heard = await relay.openClawRun()("p/m", { tools: [{ name: "tool_call", parameters: { type: "object" } }] });
  expect(heard.text).not.toContain("K8s");
});

test("an answer that comes with a call, in place of its correction, is left out", async () => {
  const relay = await checkedRelay(inOrder(WRONG, { ...WRONG, ...writes({ text: "A note." }) }), {
    contracts: { plan: PLAN },
  });
  expect((await relay.ask()).reply).toEqual({ text: "", calls: [{ path: "plan.json", content: "A note." }] });
});

test("meeting one contract does not excuse the call that another rejected", async () => {
  const relay = await checkedRelay(inOrder(writes(WRONG), WRONG, RIGHT), {
    contracts: { answer: PLAN, call: ON_WRITE },
  });
  expect((await relay.ask()).status).toBe(422);
});

test("the journal has the correction's words, and no secret that they quote", async () => {
  const [password, key] = ["correct-horse-9", "sk-proj-4fJ8sLq0Zx7Vb2Nm5Kd1Hg6Tw3Yc9Re"];
  const contract = `when: { model: m }
schema: { type: object, properties: { password: { enum: [none] } }, additionalProperties: false }`;
  const relay = await checkedRelay(always({ text: JSON.stringify({ password, [key]: 1 }) }), {
    contracts: { plan: contract },
  });
  await relay.ask();
  const journal = JSON.stringify(await relay.events());
  expect(journal).toContain("failed an automatic check");
  expect(journal).not.toMatch(new RegExp(`${password}|${key}`));
});

describe("binding", () => {
  const contracts = { plan: `when: { agent: planner }${RULES}` };

  test("a run that is described late still meets its contract, and shows nothing before", async () => {
    const relay = await checkedRelay(inOrder(WRONG, RIGHT), { contracts });
    const heard = await relay.openClawRun({ agent: "planner" })("p/m", { describedAfterMs: 300 });
    expect(heard.reply.text).toBe(RIGHT.text);
  });

  test("so does one without tools, which looks like a request for a title until then", async () => {
    const slowly = (exchange) => sleep(150).then(() => exchange.answer(WRONG));
    const relay = await checkedRelay(inOrder(slowly, RIGHT), { contracts });
    const heard = await relay.openClawRun({ agent: "planner" })("p/m", { describedAfterMs: 50, tools: [] });
    expect(heard.reply.text).toBe(RIGHT.text);
  });

  test.for([
    ["another agent", { agent: "main" }, WRONG, {}],
    ["a heartbeat", { agent: "planner", isChore: true }, WRONG, {}],
    ["nothing to report", { agent: "planner" }, { text: "NO_REPLY" }, {}],
    ["a step on the way", { agent: "planner" }, { text: "First a note.", ...writes(WRONG) }, {}],
    [
      "a compaction",
      { agent: "planner" },
      WRONG,
      { messages: [{ role: "system", content: "You are a context summarization assistant. Read this." }] },
    ],
  ])("%s is left alone", async ([, facts, reply, body]) => {
    const relay = await checkedRelay(always(reply), { contracts });
    const heard = await relay.openClawRun(facts)("p/m", { body });
    expect([heard.text]).toEqual(relay.provider.exchanges.map(({ answered }) => answered));
  });
});

describe("the next model", () => {
  const config = `
model_strategy:
  primary: qwen-32b
  fallbacks:
    - { model: qwen-14b, condition: "retries >= 3 || status == 429" }
    - { model: gpt-3.5-turbo, condition: "retries >= 5" }
`;
  const contracts = { plan: `when: { model: qwen-32b }${RULES}` };

  test("is reached by its condition, and meets the same contract", async () => {
    const relay = await checkedRelay(({ model }) => (model.startsWith("gpt") ? RIGHT : WRONG), { contracts, config });
    expect((await relay.ask({ model: "qwen-32b" })).reply.text).toBe(RIGHT.text);
    expect(relay.models()).toEqual([...Array(3).fill("qwen-32b"), "qwen-14b", "qwen-14b", "gpt-3.5-turbo"]);
    expect((await relay.events()).at(-1)).toMatchObject({ action: "answer", attempt: 6, detail: { totalTokens: 126 } });
  });

  test.for([
    ["only the field", '{"deployment": "Docker Compose"}'],
    ["the whole plan, with other changes", planOf("Docker Compose", { title: "Blog", budget: 1 })],
  ])("may fill in the failing fields alone, when it gives %s", async ([, text]) => {
    const contract = `${PLAN}model_strategy: { fallbacks: [{ model: small, fields_only: true }] }`;
    const relay = await checkedRelay(({ model }) => (model === "m" ? WRONG : { text }), {
      contracts: { plan: contract },
    });
    expect((await relay.ask()).reply.text).toBe(RIGHT.text);
    expect(lastWords(relay.provider.exchanges[3])).toContain("exactly these keys");
  });

  test("that refuses its key leaves the outputs to review", async () => {
    const relay = await checkedRelay(
      ({ model }) => (model === "qwen-32b" ? WRONG : (exchange) => exchange.refuse(401, "auth", "Invalid API key")),
      { contracts, config },
    );
    expect([(await relay.ask({ model: "qwen-32b" })).status, (await relay.inReview()).length]).toEqual([422, 1]);
  });

  test("may be OpenClaw's, in another protocol, and is told what was wrong", async () => {
    const relay = await checkedRelay(({ model }, earlier) => (model === "n" && earlier > 0 ? RIGHT : WRONG), {
      contracts: { plan: PLAN },
    });
    const send = relay.openClawRun({ candidates: ["p/m", "other/n"] });
    expect(JSON.parse((await send()).text).error.code).toBe("clawmend_next_candidate");
    expect((await send("other/n", { protocol: "messages" })).reply.text).toBe(RIGHT.text);
    expect([relay.models().length, lastWords(relay.other.exchanges[0])]).toEqual([3, expect.stringContaining("K8s")]);
  });

  test("of OpenClaw's is found for a model whose name looks like a key", async () => {
    const model = "p/sk-Llama-3-8B-Instruct-v1";
    const relay = await checkedRelay(() => WRONG, { contracts: { plan: `when: { model: "*" }${RULES}` } });
    const send = relay.openClawRun({ candidates: [maskName(model), "other/n"] });
    expect(maskName(model)).not.toBe(model);
    expect(JSON.parse((await send(model)).text).error.code).toBe("clawmend_next_candidate");
  });

  test.for([
    ["after a refused key", (exchange) => exchange.refuse(401, "auth", "Invalid API key"), {}],
    ["in a run without tools that is described late", WRONG, { tools: [] }],
  ])("of OpenClaw's meets the same contract %s", async ([, first, question]) => {
    const script = ({ model }, earlier) => (model === "m" ? first : earlier === 0 ? WRONG : RIGHT);
    const relay = await checkedRelay(script, { contracts: { plan: PLAN } });
    const send = relay.openClawRun({ candidates: ["p/m", "other/n"] });
    await send("p/m", question);
    expect((await send("other/n", { ...question, describedAfterMs: 80 })).reply.text).toBe(RIGHT.text);
  });

  test("is not OpenClaw's if its replies would bypass the relay", async () => {
    const relay = await checkedRelay(always(WRONG), { contracts: { plan: PLAN } });
    const heard = await relay.openClawRun({ candidates: ["p/m", "direct/n", "other/n"] })();
    expect(heard.reply.text).toContain("held back");
  });
});

describe("a second opinion", () => {
  const CHECKED = `when: { model: m }
validations:
  - field: budget
    rules: [{ type: cross_check, prompt: "Work out the budget again.", model: { model: judge, base_url: OTHER } }]`;

  test("that differs has the output corrected, and gets no key of the client's", async () => {
    const script = ({ model }, earlier) =>
      model === "judge" ? { text: "It is ¥1,200." } : earlier === 0 ? { text: planOf("x", { budget: 12000 }) } : RIGHT;
    const relay = await checkedRelay(script, { contracts: { plan: CHECKED } });
    expect((await relay.ask({ prompt: "Plan for 12 months at 100 each." })).reply.text).toBe(RIGHT.text);
    expect(await relay.actions()).toEqual(["ask", "cross_check", "reject", "correct", "ask", "cross_check", "answer"]);
    const [question] = relay.other.exchanges;
    expect([question.headers.authorization, question.text]).toEqual([undefined, expect.stringContaining("100 each")]);
  });

  test("whose key is not set says so in the review item", async () => {
    const plan = CHECKED.replace("OTHER", "OTHER, api_key_env: UNSET_KEY");
    const relay = await checkedRelay(always(RIGHT), { contracts: { plan } });
    await relay.ask();
    expect((await relay.inReview())[0]?.evidence.reason).toContain("UNSET_KEY is not set");
  });

  test("that cannot be had sends the output to review", async () => {
    const refused = (exchange) => exchange.refuse(401, "auth", "Invalid API key");
    const relay = await checkedRelay(({ model }) => (model === "judge" ? refused : RIGHT), {
      contracts: { plan: CHECKED },
    });
    expect([(await relay.ask()).status, await relay.inReview()]).toMatchObject([
      422,
      [{ question: "output_doubtful" }],
    ]);
  });
});
