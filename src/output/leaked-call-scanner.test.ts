import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CALL, DIALECTS, PLAIN_TEXT, TOOLS } from "../../test/support/leaked-calls.ts";
import { LeakedCallScanner } from "./leaked-call-scanner.ts";
import { findJson } from "./lenient-json.ts";
import { repairReply } from "./repairs/repair-reply.ts";

const NAMES = TOOLS.map(({ name }) => name);
const SPLITS = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

/** Feeds the text in pieces. `shown` is how much of it was ever free to be shown. */
function scan(text, lengths) {
  const scanner = new LeakedCallScanner(NAMES);
  let shown = 0;
  for (let at = 0, piece = 0; at < text.length; piece++) {
    const end = Math.min(text.length, at + lengths[piece % lengths.length]);
    scanner.push(text.slice(at, end));
    at = end;
    if (!scanner.holding) shown = at;
  }
  scanner.end();
  return { start: scanner.start, shown };
}

test.for(Object.entries(DIALECTS))("no part of %s is shown", ([, markup]) => {
  const proses = fc.constantFrom("", "\n\n", "我来看看。", "One moment. ", "~~~\nls\n~~~\n", "Run `ls`.\n");
  const property = fc.property(proses, SPLITS, (prose, lengths) => {
    const { start, shown } = scan(prose + markup, lengths);
    return start === prose.length && shown <= prose.length;
  });
  return fc.assert(property, { seed: 7, numRuns: 20, examples: [["", [1]]] });
});

test.for(PLAIN_TEXT)("%j is no call", (text) => {
  const property = fc.property(SPLITS, (lengths) => scan(text, lengths).start === undefined);
  return fc.assert(property, { seed: 7, numRuns: 20, examples: [[[1]]] });
});

test.for(["Hello", "The answer. It", '{"ci', '{"name": "A', "[1", "<b>", "```py", "[see", "wrist", "a < b", "你好"])(
  "%j flows at once",
  (text) => expect(scan(text, [text.length]).shown).toBe(text.length),
);

const FRAGMENTS = [
  "`",
  "```",
  "~~~",
  "\n",
  " ",
  "    ",
  "> ",
  ". ",
  "a",
  "{",
  "[",
  '"',
  "<",
  "<pre>",
  "</pre>",
  "exec",
  "(",
];

test("the split changes nothing, and what is shown is never part of a repair", () => {
  const texts = fc.array(fc.constantFrom(...FRAGMENTS, CALL, DIALECTS["Llama, bare"], "<tool_call>"), {
    maxLength: 12,
  });
  const property = fc.property(texts, SPLITS, (parts, lengths) => {
    const text = parts.join("");
    const { start, shown } = scan(text, lengths);
    expect(start).toBe(scan(text, [text.length]).start);
    expect(shown).toBeLessThanOrEqual(start ?? text.length);
    const result = repairReply({ text, calls: [] }, TOOLS, { limited: false });
    if (start === undefined) expect(result.outcome).toBe("sound");
    if (result.outcome === "repaired") expect(result.reply.text.startsWith(text.slice(0, shown).trimEnd())).toBe(true);
  });
  return fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("prose, Markdown and fenced markup are never changed", () => {
  const fenced = fc.constantFrom(...Object.values(DIALECTS)).map((markup) => `\`\`\`\`\n${markup}\n\`\`\`\``);
  const block = fc.oneof(fc.lorem({ mode: "sentences" }), fenced, fc.json(), fc.constantFrom("# Title", "- [ ] `a`"));
  const property = fc.property(fc.array(block), (blocks) => {
    return repairReply({ text: blocks.join("\n\n"), calls: [] }, TOOLS, { limited: false }).outcome === "sound";
  });
  return fc.assert(property, { seed: 7, numRuns: 200 });
});

test.for(["<", "`", " ", "\n", "[", '{"a":', "<tool_call>", "<parameter=a>", "</parameter>", "\\", "exec("])(
  "a flood of %j takes linear time",
  (unit) => {
    const before = process.cpuUsage().user;
    for (const opener of ["", '<tool_call>{"', "<function=write><parameter=path>"]) {
      const text = opener + unit.repeat(100_000 / unit.length);
      repairReply({ text, calls: [] }, TOOLS, { limited: false });
      repairReply({ text: "", calls: [{ id: "", name: text, argumentsText: text }] }, TOOLS, { limited: false });
      findJson(text);
    }
    expect(process.cpuUsage().user - before).toBeLessThan(2_000_000);
  },
);
