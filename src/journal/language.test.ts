import { expect, test } from "vitest";
import { languageOf } from "./language.ts";

test.for([
  ["继续", "zh"],
  ["帮我看一下这个 pull request", "zh"],
  [`${"at Object.run (index.js:1)\n".repeat(2000)}這是什麼錯誤？`, "zh"],
  ["What does 你好 mean in English?", "en"],
  ["今日の天気を教えてください", "en"],
  ["ok", undefined],
  ["", undefined],
])("case %#", ([prompt, language]) => {
  expect(languageOf(prompt)).toBe(language);
});
