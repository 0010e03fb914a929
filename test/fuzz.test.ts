// A seeded sample. FUZZ_RUNS=20000 runs more, adds the other tests' strings to the samples and looks for
// super-linear time; FUZZ_SEED chooses other inputs.
import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import JSON5 from "json5";
import pg from "pg";
import { describe, expect, test } from "vitest";
import { LONGEST_MS, parseDurationMs } from "../src/config/duration.ts";
import { UsageError } from "../src/config/usage-error.ts";
import { READ_TOOL } from "../src/drill/ask.ts";
import { WIRES } from "../src/drill/wire/wires.ts";
import { readOutcome } from "../src/effects/outcome/outcome.ts";
import { recognise } from "../src/effects/recognise/recognise.ts";
import { targetsOf } from "../src/effects/sensitive/targets/targets.ts";
import { punctuate } from "../src/healer/config/syntax/punctuate.ts";
import { redact } from "../src/journal/redact.ts";
import { checkOutput } from "../src/output/contracts/check.ts";
import { findJson } from "../src/output/lenient-json.ts";
import { readWholeJson } from "../src/output/repairs/json-reader.ts";
import { repairReply } from "../src/output/repairs/repair-reply.ts";
import { ReplyCheck } from "../src/output/reply-check.ts";
import { mentionsIn } from "../src/output/values/mentions.ts";
import { readMoment } from "../src/output/values/moment.ts";
import { readNumber } from "../src/output/values/number.ts";
import { classifyError } from "../src/protocols/errors/classify.ts";
import { parseJson } from "../src/protocols/json.ts";
import { PROTOCOLS } from "../src/protocols/protocols.ts";
import { ReplyReader } from "../src/protocols/reply-reader.ts";
import { readRequest } from "../src/protocols/request.ts";
import { HeldReply } from "../src/relay/held-reply.ts";
import { databaseAt } from "../src/store/location.ts";
import { literalsIn, mutantsOf, pumpsOf, SPLITS, split } from "./fuzz-inputs.ts";
import { contractOf } from "./support/contracts.ts";
import { EVERYDAY_COMMANDS } from "./support/everyday-commands.ts";
import { DIALECTS, PLAIN_TEXT, TOOLS } from "./support/leaked-calls.ts";
import { contextWith, writesOf } from "./support/recognising.ts";
import { readWithSdk } from "./support/sdk-clients.ts";

const IS_LONG = process.env.FUZZ_RUNS !== undefined;
const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 60) };
const LIMITS = IS_LONG ? { timeout: 0 } : {};
const NOW = Date.UTC(2027, 0, 4);
const NOTATION = { timeZone: "Europe/Berlin" };
const SECRET = "ghp_k3Jx9QmZ7vLp2RtW8yNb4CdF6hGs1AeU5oXi";

const framesOf = (protocol, reply) => {
  const { opening, content, closing } = WIRES[protocol.name].frames(reply, "m");
  return [...opening, ...content, ...closing];
};

function readFrames(protocol, chunks) {
  const events = [];
  const reader = new ReplyReader(protocol, (event) => {
    // Frames that come together may be read as one piece of text.
    const last = events.at(-1);
    if (last?.type === event.type && "text" in event) last.text += event.text;
    else events.push({ ...event });
  });
  const bytes = Buffer.concat([...chunks.map((chunk) => reader.push(chunk)), reader.end()]);
  return { events, bytes };
}

/** A reply through the checks and repairs, as in an attempt. */
function relayed(protocol, text, pieceLength, live) {
  const request = readRequest(protocol, WIRES[protocol.name].request("Hi", [READ_TOOL, ...TOOLS]));
  const check = new ReplyCheck(request, { repeated_chars: 1e9, failing_calls: 6 }, true);
  const reader = new ReplyReader(protocol, (event) => check.push(event));
  const held = new HeldReply(protocol, check);
  const sent = [];
  for (const frame of framesOf(protocol, { text, pieceLength })) {
    held.push(reader.push(Buffer.from(frame)));
    if (live && check.releasable) sent.push(held.take(reader.unframed, () => true));
  }
  held.push(reader.end());
  const { fault } = check.verdict(live);
  if (fault) return { fault: fault.class ?? fault };
  const { text: answer, calls } = check.reply();
  const bytes = Buffer.concat([...sent, held.take(reader.unframed, () => true)]);
  return { bytes, text: answer, calls: calls.map(({ name, argumentsText }) => [name, JSON.parse(argumentsText)]) };
}

const MARKUP = [
  ...Object.values(DIALECTS),
  ...PLAIN_TEXT,
  "<think>\nLet me see.\n</think>\n\nFour. 四。",
  "Let me see.</think>Four.",
  "<thinking>Hmm.</thinking><final>Use `<think>` here.</final>",
  "<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>final<|message|>Four.",
  "[THINK]Hmm.[/THINK]Four. ◁think▷",
];
const SENDS = [
  `curl -sS -X POST https://api.test/notes -H "Authorization: Bearer $KEY" -d '{"text": "hi"}'`,
  "wget --post-data a=1 https://api.test/notes",
  "http POST https://api.test/notes text=hi",
  "gh issue create --repo ann/site --title Hi --body 你好",
  "git add -A && git commit -m x && git push origin main",
  "npm publish --tag next",
  "echo hi | mail -s Hi ann@example.com",
];
const COMMANDS = [
  ...SENDS,
  ...EVERYDAY_COMMANDS.slice(0, 30),
  'for f in a "b c" $(ls *.txt); do rm -rf -- "./$f" ~/x/{1..3}; done 2>/dev/null',
  "find . -name '*.log' -mtime +7 -print0 | xargs -0 -n1 sudo rm; rsync -a --delete a/ b/",
  `bash -c 'cd /srv && cat > out <<EOF\n$HOME\nEOF'; python3 -c "import shutil; shutil.rmtree('a')"`,
];
const SIGNS = SENDS.flatMap((command) => writesOf(command)).map(({ signs }) => signs);
const CONTRACT = contractOf({
  time_zone: "UTC",
  validations: [
    { field: "total_amount", labels: ["合计"], rules: [{ type: "sum_of", parts: ["items[].amount"] }] },
    { field: "owner", optional: true },
  ],
});

/**
 * `holds` is given any text. `read` is the parser alone, to be timed. `more` names tests with further samples.
 * `mostMs` is the CPU time allowed for 40 KB where some nonsense is known to take quadratic time.
 */
const PARSERS = {
  ...Object.fromEntries(
    PROTOCOLS.map((protocol) => {
      const reply = {
        reasoning: "想。",
        text: 'a "b" 🥛\n',
        call: { name: "read", argumentsText: "{}" },
        pieceLength: 2,
      };
      const documents = [WIRES[protocol.name].document(reply, "m", true), WIRES[protocol.name].error("x", "Busy")];
      const parser = {
        samples: [framesOf(protocol, reply).join(""), ...documents.map((one) => JSON.stringify(one))],
        read: (text) => readFrames(protocol, split(Buffer.from(text), [100])),
        holds(text, lengths) {
          const bytes = Buffer.from(text);
          const [whole, inPieces] = [[bytes], split(bytes, lengths)].map((chunks) => readFrames(protocol, chunks));
          expect(inPieces.bytes.equals(bytes)).toBe(true);
          expect(inPieces.events).toEqual(whole.events);
        },
      };
      return [`${protocol.name} frames lose no byte, and read the same however they are split`, parser];
    }),
  ),
  "a mended reply is the same in any pieces, and the official SDK reads it so": {
    samples: MARKUP,
    more: "src/{relay/held-reply,output/repairs/leaked-calls}.test.ts",
    read: (text) => relayed(PROTOCOLS[0], text, 40, true),
    async holds(written, [pieceLength]) {
      const [text, protocol] = [written.toWellFormed(), PROTOCOLS[pieceLength % PROTOCOLS.length]];
      const [{ bytes: _, ...whole }, { bytes, ...inPieces }] = [1e6, pieceLength].map((length) =>
        relayed(protocol, text, length, false),
      );
      expect(inPieces).toEqual(whole);
      const live = relayed(protocol, text, pieceLength, true);
      for (const sent of [bytes, live.bytes].filter(Boolean)) {
        const heard = await readWithSdk(protocol.name, sent);
        expect(heard.calls.map((call) => call.slice(1))).toEqual(whole.calls);
        // Reasoning with no opening tag has been shown by the time that it is closed, and then the marks may stay.
        if (sent === bytes) expect(heard.text).toBe(whole.text);
        else if (heard.text !== text) expect(heard.text.replace(/\s/g, "")).toContain(whole.text.replace(/\s/g, ""));
      }
    },
  },
  "leaked markup becomes calls that need no second repair": {
    samples: MARKUP,
    more: "src/output/repairs/*.test.ts",
    read: (text) => repairReply({ text, calls: [{ id: "", name: "write", argumentsText: text }] }, TOOLS, {}),
    holds(text) {
      for (const given of [
        { text, calls: [] },
        { text: "", calls: [{ id: "1", name: "forecast", argumentsText: text }] },
      ]) {
        const { reply } = repairReply(given, TOOLS, {});
        if (reply) expect(repairReply({ ...reply, text: "" }, TOOLS, {}).outcome).toBe("sound");
      }
    },
  },
  "lenient JSON agrees with the strict kind, and with JSON5": {
    samples: [
      '{"a": [1, -2.5e3, true, null], "b": {"c": "x\\n\\u4e2d\\"\\\\"}}',
      "{a: 'it\\'s', /* c */ b: [True, None,], // d\n}",
      'Here it is [1]:\n```json\n[{"a": 1}, {"a": 2}]\n```\nDone {x}.',
    ],
    more: "src/output/lenient-json.test.ts",
    read: findJson,
    holds(text) {
      const [strict, lenient, found] = [parseJson(text), readWholeJson(text), findJson(text)];
      if (strict !== undefined && lenient !== undefined) expect(JSON.parse(JSON.stringify(lenient))).toEqual(strict);
      if (found?.value) expect(found.start >= 0 && found.start < found.end && found.end <= text.length).toBe(true);
      // JSON5 drops the backslash of an unknown escape, which a model means as it stands.
      const reference = lenient !== undefined && !text.includes("\\") && orNothing(() => JSON5.parse(text));
      if (reference) expect(JSON.parse(JSON.stringify(lenient))).toEqual(reference);
    },
  },
  "an error gets a verdict, and no wait that cannot be held": {
    samples: [
      '{"error": {"message": "Rate limit reached. Please try again in 6m12.5s.", "code": "rate_limit_exceeded"}}',
      'event: error\ndata: {"base_resp": {"status_code": 1008, "status_msg": "余额不足，请 3 秒后重试"}}\n\n',
      "<html><title>502 Bad Gateway</title><h1>Bad Gateway</h1></html>",
    ],
    more: "src/protocols/errors/**/*.test.ts",
    read: (body, status = 429) => classifyError({ status, body, headers: { "retry-after": body }, host: "a" }, [], NOW),
    holds(text, [choice]) {
      const { verdict, waitMs = 0 } = this.read(text, [200, 400, 403, 429, 503][choice % 5]);
      expect(["retry", "switch", "fail"]).toContain(verdict);
      expect(waitMs >= 0 && Number.isFinite(waitMs)).toBe(true);
    },
  },
  "a command's writes are the same once it has been given its keys": {
    samples: COMMANDS,
    more: "src/effects/recognise/**/*.test.ts",
    mostMs: 5000,
    read: (command) => recognise({ tool: "exec", params: { command } }, contextWith()),
    holds(command) {
      const { writes = [], rewrite } = this.read(command) ?? {};
      const named = (some) => some.map(({ intent, target }) => `${intent} ${target}`);
      if (rewrite) expect(named(writesOf(rewrite(writes.map(() => "key")).command))).toEqual(named(writes));
    },
  },
  "a command's deletes are found without an error": {
    samples: COMMANDS,
    more: "src/effects/sensitive/targets/*.test.ts",
    // On another host, so that no mutant leads to a walk of this machine's folders.
    read: (command) => targetsOf({ tool: "exec", params: { command } }, { cwd: "/srv/site", env: {}, host: "other" }),
    holds(command) {
      this.read(command);
    },
  },
  "a program's output gives an outcome": {
    samples: [
      'HTTP/1.1 201 Created\r\nlocation: /notes/1\r\n\r\n{"id": "obj_1", "ok": true}',
      "curl: (7) Failed to connect to api.test port 443 after 2 ms: Couldn't connect to server",
      "To github.com:ann/site.git\n ! [rejected]        main -> main (fetch first)\n   1a2b3c4..5d6e7f8  a -> a",
      "npm error code E403\n+ site@1.0.0\nhttps://github.com/ann/site/issues/7\nbash: line 1: gh: command not found",
    ],
    more: "src/effects/outcome/*.test.ts",
    read: (output, exitCode = 1) =>
      SIGNS.map((signs) => readOutcome(signs, { ending: exitCode ? "failed" : "succeeded", exitCode, output })),
    holds(output, [choice]) {
      for (const { is } of this.read(output, [0, 1, 7, 22, 127][choice % 5]))
        expect(is).toMatch(/confirmed|absent|unknown/);
    },
  },
  "redaction finds a token whatever stands around it": {
    samples: [...SENDS, 'postgres://ann:hunter2@db/x?password=abc {"api_key": "abc123", "密码": [1]} curl -u a:b'],
    more: "src/journal/redact.test.ts",
    read: redact,
    holds(text, [at]) {
      expect(redact(`${text.slice(0, at)} ${SECRET} ${text.slice(at)}`)).not.toContain(SECRET.slice(10, 30));
    },
  },
  "numbers and dates have their places, and finite readings": {
    samples: [
      "Paid ¥1,200.50 (12%) on Monday, 4 Jan 2027 at 2:30 PM CST, or 2027-01-04T14:30:00+08:00",
      "二〇二七年一月四日下午两点半，共计人民币壹万贰仟元整，三分之一，1.2万，next Friday",
      "two hundred and five million, 1.234,56 €, -3e5, 03/04/27, half past six",
    ],
    more: "src/output/values/*.test.ts",
    read: (text) => [mentionsIn(text, NOTATION, NOW), readNumber(text, NOTATION), readMoment(text, NOTATION, NOW)],
    holds(text) {
      const [mentions, numbers] = this.read(text);
      for (const { start, end } of mentions) expect(start >= 0 && start < end && end <= text.length).toBe(true);
      for (const number of numbers) expect(number).toMatch(/^-?\d+(\.\d+)?$/);
      for (const { readings } of mentions) expect(JSON.stringify(readings)).not.toMatch(/null|NaN|Infinity/);
    },
  },
  "an output in Markdown has the same fields with CRLF": {
    samples: [
      "## Items\n| Item | Amount |\n|---|--:|\n| A | $1 |\n| B \\| C | 2 |\n\n**Total amount:** 3\n- Owner: Li",
      "负责人：李雷，合计：3 元\n\nItems:\n1. Hosting: $1\n   - note\n2. Support: $2\n> Owner\n> ---",
      '```json\n{"items": [{"amount": 1}, {"amount": 2}], "total_amount": 3}\n```',
    ],
    more: "src/output/contracts/{reading,rows}.test.ts",
    read: (text) => checkOutput(CONTRACT, text, { now: NOW }),
    holds(text) {
      const faultsOf = (output) => this.read(output).problems.map(({ field, rule }) => `${field} ${rule}`);
      const plain = text.replaceAll("\r", "");
      expect(faultsOf(plain.replaceAll("\n", "\r\n"))).toEqual(faultsOf(plain));
      this.read(text);
    },
  },
  "a repaired config parses to its reading, and a sound one keeps its data": {
    samples: [
      '// mine\n{\n  gateway: { port: 18789, bind: "lan" },\n  "agents": [\n    { id: \'a\', on: true, n: -1.5e3 },\n  ], /* end */\n}\n',
      '｛“a”： “他说”， b: http://x.y/v1, c: "C:\\users" d = [1 2,,]}',
    ],
    more: "src/healer/config/syntax/*.test.ts",
    mostMs: 5000,
    read: punctuate,
    holds(text) {
      const { readings } = punctuate(text);
      for (const reading of readings) expect(JSON5.parse(reading.text)).toEqual(reading.data);
      const sound = /^\s*(\/\/.*\n)?\{/.test(text) && orNothing(() => JSON5.parse(text));
      if (sound && readings[0]) expect(readings[0].data).toEqual(sound);
    },
  },
  "a duration fits a timer, and survives being written out": {
    samples: ["500ms", "2s", "1.5 minutes", "２４d", "0"],
    read: parseDurationMs,
    holds(text) {
      const ms = parseDurationMs(text) ?? 0;
      expect(ms >= 0 && ms <= LONGEST_MS).toBe(true);
      expect(parseDurationMs(`${Math.round(ms)}ms`)).toBe(Math.round(ms));
    },
  },
  "a database's name never shows the password that the driver reads": {
    samples: [
      "postgres://ann:Zq9Zq9Zq9@db.test:5432/mend?application_name=a",
      "postgresql://ann@/mend?host=/run/postgresql&password=Zq9Zq9Zq9",
      "postgres://ann:Zq9%40Zq9Zq9@[::1]/mend",
    ],
    read: (url) => orNothing(() => databaseAt(url, "the variable"), UsageError),
    holds(url) {
      const { name = "" } = this.read(url) ?? {};
      const { password, ...rest } = orNothing(() => name && new pg.Client({ connectionString: url })) || {};
      const isElsewhere = [rest.user, rest.host, rest.database].some((part) => /zq9/i.test(part));
      if (/Zq9/.test(password) && !isElsewhere) expect(name).not.toContain("Zq9");
    },
  },
};

function orNothing(read, expected = Error) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof expected)) throw error;
  }
}

/** A loop that never ends would otherwise take the test runner with it. */
const withinAMinute = (work) => runInNewContext("work()", { work }, { timeout: 60_000 });

function cpuMsOf(work) {
  const before = process.threadCpuUsage();
  work();
  return process.threadCpuUsage(before).user / 1000;
}

describe.for(Object.entries(PARSERS))("%s", ([, parser]) => {
  const samples = [...parser.samples, ...(IS_LONG && parser.more ? literalsIn(parser.more) : [])];

  test("for mutants of real samples", LIMITS, () => {
    const holds = async (text, lengths) => void (await parser.holds(text, lengths));
    return fc.assert(fc.asyncProperty(mutantsOf(samples), SPLITS, holds), RUNS);
  });

  test.runIf(IS_LONG)("in linear time", LIMITS, () => {
    const isLinear = ([before, piece, after]) => {
      const timeAt = (length) => cpuMsOf(() => parser.read(before + piece.repeat(length / piece.length) + after));
      withinAMinute(() => {
        if (timeAt(10_000) < 10) return;
        const mostMs = parser.mostMs ?? 10 * timeAt(10_000) + 50;
        if (timeAt(40_000) > mostMs) expect(timeAt(40_000)).toBeLessThan(mostMs);
      });
    };
    const numRuns = Math.ceil(RUNS.numRuns / 10);
    return fc.assert(fc.property(pumpsOf(samples), isLinear), { ...RUNS, numRuns, endOnFailure: true });
  });
});

test.for(PROTOCOLS)("the frame template of $name gives back any text", LIMITS, (protocol) => {
  // Texts that stand elsewhere in a frame, or look as if they ended its string.
  const piece = fc.oneof(
    fc.constantFrom("m", "0", "assistant", "content", '","', '"}', "\\", ":"),
    fc.string({ unit: "grapheme" }),
  );
  const holds = (pieces, pieceLength) => {
    const text = pieces.join("");
    const { events } = readFrames(protocol, [Buffer.from(framesOf(protocol, { text, pieceLength }).join(""))]);
    expect(events.map((event) => (event.type === "text" ? event.text : "")).join("")).toBe(text);
  };
  return fc.assert(fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), holds), RUNS);
});

test("any JSON is read leniently as it is strictly, also amid prose", LIMITS, () => {
  const holds = (value, indent) => {
    const text = JSON.stringify({ value }, null, indent);
    expect(JSON.parse(JSON.stringify(readWholeJson(text)))).toEqual(JSON.parse(text));
    expect(findJson(`Here it is:\n\`\`\`json\n${text}\n\`\`\`\nAnything else?`).value).toEqual(JSON.parse(text));
  };
  return fc.assert(fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.nat(2), holds), RUNS);
});

test("a number or a day that Intl has written is among its readings", LIMITS, () => {
  const holds = (cents, day, locale) => {
    const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
    expect(readNumber(written, NOTATION), written).toContain(String(cents / 100));
    const date = new Date(day * 86_400_000).toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
    if (locale !== "de") expect(JSON.stringify(readMoment(date, NOTATION, NOW)), date).toContain(`"day":${day}`);
  };
  const locales = fc.constantFrom("en-US", "en-GB", "en-IN", "zh-CN", "de");
  return fc.assert(fc.property(fc.integer(), fc.integer({ min: 0, max: 40_000 }), locales, holds), RUNS);
});
