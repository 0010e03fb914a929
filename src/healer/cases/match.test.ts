import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CASES } from "./built-in/cases.ts";
import { matchCase } from "./match.ts";
import { similarity } from "./similarity.ts";

const match = (text) => matchCase(BUILT_IN_CASES, text);

describe("a description", () => {
  test.each([
    ["it keeps forgetting where I live", "memory-forgets"],
    ["记忆里的笔记怎么都搜不到", "memory-index-stale"],
    ["Die Vektorsuche findet nichts nach Bedeutung, nur semantisch falsche Dinge", "memory-vectors-unavailable"],
    ["memory use doubles every day until the kernel steps in", "gateway-out-of-memory"],
    ["内存一路涨，机器都卡了", "gateway-out-of-memory"],
    ["Das Gateway ist heute Nacht eingefroren", "gateway-frozen"],
    ["Hello! The gateway crashes at night, thanks for any help", "gateway-crashes"],
    ["I think I lost a brace somewhere and OpenClaw is dead", "config-syntax"],
    ["配置里混进了全角逗号", "config-syntax"],
    ["Die Konfigurationsdatei wurde vom Bot überschrieben", "config-ruined"],
    ["the bot only gets out through our SOCKS server, which it does not use", "proxy-failed"],
    ["代理一开模型就连不上", "proxy-failed"],
    ["Der Bot kommt nicht am Unternehmensproxy vorbei", "proxy-failed"],
    ["my DeepSeek balance is at zero", "quota-exhausted"],
    ["模型老是被限流", "rate-limited"],
    ["Mein Restguthaben bei OpenRouter reicht nicht", "quota-exhausted"],
    ["no sub-agent ever spawns", "agent-spawn-failed"],
    ["子代理起不来", "agent-spawn-failed"],
    ["Der Assistent wiederholt sich ohne Ende", "agent-loop"],
    ["how do I fix files owned by root in the workspace?", "permission-foreign-owner"],
    ["openclaw 的目录是只读的", "permission-read-only"],
    ["OpenClaw fehlen die Schreibberechtigungen", "permission-denied"],
    ["node-gyp cannot compile anything for OpenClaw", "install-native-module"],
    ["升级到一半失败了", "install-update-failed"],
    ["Dem Plugin fehlt ein Paket, eine Abhaengigkeit", "install-damaged"],
    ["Everything freezes after an hour", "gateway-frozen"],
    ["My Chromebook runs OpenClaw, and the gateway keeps crashing", "gateway-crashes"],
    ["ＥＡＤＤＲＩＮＵＳＥ", "gateway-port-taken"],
  ])("%s", (text, id) => {
    expect(match(text)?.case.id).toBe(id);
  });

  test.each([
    ["Gateway failed to start: EACCES: permission denied, open 'openclaw.json'", "permission"],
    ["Mit Firmenproxy erreicht OpenClaw den Anbieter nicht", "network"],
    ["gemini embeddings failed: 429 RESOURCE_EXHAUSTED", "memory"],
    ["All models failed (2): a/b: session file locked (timeout) | c/d: session file locked (timeout)", "agent"],
    ["Config invalid: Cannot find module 'left-pad'", "install"],
    ["agents.defaults.subagents.maxConcurrent: must be >= 1", "config"],
    ["Uncaught exception: Error: read ECONNRESET, and the process exits", "gateway"],
  ])("is filed under its cause: %s", (text, category) => {
    expect(match(text)?.category).toBe(category);
  });

  test.each([
    "",
    "🙂",
    "good morning, lovely day",
    "How do I put the gateway behind a proxy?",
    "Feature request: memory search does not look into PDFs, please add that",
    "Our WordPress shop returns 503 at checkout",
    "Excel runs out of memory on a large sheet",
    "怎么配置第二个模型？",
    "打印机驱动安装失败",
    "Wie kann ich das Modell wechseln?",
    "Auf der Vereinswebseite ist das Zertifikat abgelaufen",
    "Darktable keeps crashing and its index is corrupt",
    "my toaster runs out of memory",
    "Scrivener 一启动就崩溃",
    "Mein Rasenmäher ist eingefroren",
    "手机内存快满了",
    "the payment gateway crashes at night",
    "Der Versicherungsagent antwortet nicht",
    "my father keeps forgetting things",
  ])("is no fault of OpenClaw's: %s", (text) => {
    expect(match(text)).toBeUndefined();
  });
});

test("every error text leads to its own case", () => {
  const astray = BUILT_IN_CASES.flatMap(({ id, errors }) =>
    errors.map((error) => [id, error, match(`OpenClaw: ${error}`)?.case.id]).filter((row) => row[2] !== id),
  );
  expect(astray).toEqual([]);
});

describe("a large text", () => {
  const routine = (lines) =>
    Array.from({ length: lines }, (_, n) => `12:00:${n % 60} [gateway] session ${n} listening, cron tick ok\n`).join(
      "",
    );

  test("is judged by its errors, wherever they are", () => {
    const log = `${routine(10_000)}12:01:00 request failed: getaddrinfo ENOTFOUND api.example.com\n${routine(10_000)}`;
    expect(match(log).case.id).toBe("dns-failed");
    expect(match(log.replaceAll("\n", " ")).case.id).toBe("dns-failed");
  });

  test.each(["a", "1", "ing", "错", " ", "/a", "agents.", "a.", "E", "aB", '"', "\ud83d"])("of %j is quick", (unit) => {
    const text = unit.repeat(2 ** 20 / unit.length);
    const before = process.cpuUsage();
    match(text);
    similarity(text, `${text}x`);
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(1000);
  });
});

test("any text gets a score in range, or none", () => {
  return fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string(), (a, b) => {
      expect(match(`${a} ${b} constructor __proto__`)?.score ?? 1).toBeGreaterThanOrEqual(0.5);
      expect(similarity(a, b)).toBe(similarity(b, a));
      expect(similarity(a, `${a} ${b}`)).toBeLessThanOrEqual(1);
    }),
    { seed: 1 },
  );
});

describe("similarity", () => {
  test.each([
    [
      "config-syntax openclaw.json A comma is missing at 12:3",
      "config-syntax openclaw.json A comma is missing at 401:17",
    ],
    ["Port 18789 is held by process 4312 (nginx)", "Port 3000 is held by process 77 (nginx)"],
    ["The logs take 1.2 GB", "The logs take 640 MB"],
    ["EACCES: open '/home/ann/.openclaw/openclaw.json'", "EACCES: open 'C:\\Users\\bo\\.openclaw\\openclaw.json'"],
    ["session 7d8b8c3b-8677 locked for 10000ms", "session fb204362-a9ab locked for 60000ms"],
    ["第 12 行缺少逗号", "第 80 行缺少逗号"],
  ])("is high for the same fault: %s", (a, b) => {
    expect(similarity(a, b)).toBeGreaterThan(0.9);
  });

  test.each([
    ["A comma is missing at line 12", "The disk has 12 MB left"],
    [
      "The provider acme answered HTTP 401 to the last request",
      "The provider acme answered HTTP 429 to the last request",
    ],
    ["The gateway could not open its state database: EACCES", "The gateway could not open its state database: ENOSPC"],
    [
      "gateway.prot is not a key that this version of OpenClaw knows",
      "tools.denny is not a key that this version of OpenClaw knows",
    ],
    ["/srv/a/b/c/d/e/f/state.sqlite is corrupt", "/srv/a/b/c/d/e/f/state.sqlite is not readable"],
    ["第 12 行缺少逗号", "第 12 行有全角引号"],
    ["", ""],
  ])("is low for another: %s", (a, b) => {
    expect(similarity(a, b)).toBeLessThan(0.7);
  });
});
