import { expect, it } from "vitest";
import { answerIn } from "./answer-in.ts";

it.for([
  ['<think>99?</think>\n<answer>{"total": 5}</answer>', '{"total": 5}'],
  ["<think>99?</think><final>\nTotal: 5\n</final>\n", "Total: 5"],
  ["<|channel|>analysis<|message|>99?<|end|><|start|>assistant<|channel|>final<|message|>5<|return|>", "5"],
  ["[THINK]99?[/THINK]5", "5"],
  ["<answer>5</answer>", "<answer>5</answer>"],
  ["Total: 5\n", "Total: 5\n"],
  ["<think>5", ""],
])("finds the answer in %j", ([text, answer]) => {
  expect(answerIn(text)).toBe(answer);
});
