import { expect, test } from "vitest";
import { RepetitionDetector } from "./repetition.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

/** How much of the text is read before it is called a loop. */
function stoppedAt(text) {
  const detector = new RepetitionDetector(12_000);
  for (let at = 0; at < text.length; at += 7) {
    detector.push(text.slice(at, at + 7));
    if (detector.found) return at;
  }
  return undefined;
}

test.for([
  ["one character", "!", 14_000],
  ["white space", " \n", 14_000],
  ["a Chinese sentence", "好的，我再检查一下。", 14_000],
  [
    "a paragraph with a refrain",
    lines(6, (index) => `Step ${index}: wait, I should look at the whole of this once more before I go on.\n`),
    14_000,
  ],
  ["a long passage", lines(100, (index) => `This is thought number ${index}. `), 25_000],
])("a loop of %s is stopped", ([, unit, budget]) => {
  const start = lines(200, (index) => `Sound line ${index}. `);
  expect(stoppedAt(start + unit.repeat(100_000 / unit.length))).toBeLessThan(start.length + budget);
});

test.for([
  [
    "a long table",
    lines(5000, (index) => `| row ${index} | 0 | 0 | 0 | pending, with nothing to report for the time being |\n`),
  ],
  ["a line that was asked for 200 times", "I will not talk in class.\n".repeat(200)],
  ["long rules between sections", lines(300, (index) => `${"=".repeat(400)}\nSection ${index}\n`)],
])("%s is left alone", ([, text]) => {
  expect(stoppedAt(text)).toBeUndefined();
});
