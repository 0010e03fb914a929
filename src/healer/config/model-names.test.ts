import { expect, test } from "vitest";
import { judgeRef } from "./model-names.ts";

const configured = ["deepseek/deepseek-chat", "zhipu/glm-4-flash", "zhipu/glm-4-airx"];
const builtIn = { deepseek: [] };
const known = { providers: ["deepseek", "zhipu"], configured, named: [], aliases: [], discovered: [], builtIn };

test.each([
  ["deepseek/deepseek-caht", ["deepseek/deepseek-chat"]],
  ["deepseek/deepseek-char", []],
  ["zhipu/glm-4-flsh", ["zhipu/glm-4-flash"]],
  ["zhipu/glm-4-flashx", []],
  ["zhipu/glm-4-air", []],
])("takes %s for %j", (written, meant) => {
  expect(judgeRef(written, known)?.meant ?? []).toEqual(meant);
});
