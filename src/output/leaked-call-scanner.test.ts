import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LeakedCallScanner } from "./leaked-call-scanner.ts";

const CALL = '<tool_call>\n{"name": "read", "arguments": {}}\n</tool_call>';

const LEAKS = [
  ["", CALL],
  ["我来看看。", CALL],
  ["好的~~~\n", CALL],
  ["~~~\nls\n~~~\n", CALL],
  ["Run `ls` first. It`s quick.\n", CALL],
  ["```sh\nls\n```\n", CALL],
  ["Checking.\n", "<tool_call>\n<function=read>\n</function>\n</tool_call>"],
  ["Checking.\n", "<function=read>\n<parameter=path>a</parameter>"],
  ["", "<tool_call>read<arg_key>path</arg_key>"],
  ["", "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read"],
  ["", "<|tool_call_begin|> functions.read:0 {}"],
  ["", '[TOOL_CALLS][{"name": "read"}]'],
  ["One moment. ", '<function_calls>\n<invoke name="read">'],
  ["One moment.\n", "<tool_call>\n"],
];

const PROSE = [
  "if a < b && c[0] > d, see [this](link) <br>",
  "Qwen wraps its calls in <tool_call> tags.",
  "Qwen puts calls within <tool_call></tool_call> tags.",
  "The <tool_call> reader, and <tool_call> read as a word.",
  `~~~\n${CALL}\n~~~\nis an example.`,
  JSON.stringify({ example: CALL.replaceAll("\n", "") }),
  "The tag is called <tool_call>",
  `Like this: \`${CALL.replaceAll("\n", "")}\``,
  `Like this:\n\`\`\`xml\n${CALL}\n\`\`\`\nand so on.`,
  `\`\`\`\`md\n\`\`\`\n${CALL}\n\`\`\`\n\`\`\`\``,
  "\n<function=read>\n<parameter=path>a</parameter>\n</function>",
];

/** Feeds the text in arbitrary pieces, and gives back how much of it was ever free to be shown. */
function forAnySplit(text, check) {
  const property = fc.property(fc.iterator(fc.integer({ min: 1, max: 12 }), { minLength: Infinity }), (lengths) => {
    const scanner = new LeakedCallScanner(["read"]);
    let shown = 0;
    for (let at = 0; at < text.length; ) {
      const end = at + lengths.next().value;
      scanner.push(text.slice(at, end));
      at = end;
      if (!scanner.holding) shown = at;
    }
    scanner.end();
    check(scanner.found, shown);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
}

test.for(LEAKS)("%j then %j is found, and none of the markup is shown", ([prose, markup]) => {
  forAnySplit(prose + markup, (found, shown) => {
    expect(found).toBe(true);
    expect(shown).toBeLessThanOrEqual(prose.length);
  });
});

test.for(PROSE)("%j stays text", (text) => {
  forAnySplit(text, (found) => expect(found).toBe(false));
});
