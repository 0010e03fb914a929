import { expect, test } from "vitest";
import { explain } from "./explanation.ts";

const event = (model, action, failure, attempt = 1, status = undefined) => ({
  run: "0123456789abcdef",
  model,
  action,
  class: failure,
  attempt,
  detail: { status },
});

test("names each model's own cause", () => {
  const events = [
    event("a/m", "retry", "server_error"),
    event("a/m", "hand_over", "overloaded", 3, 529),
    event("b/m", "give_up", "stall", 1, 200),
    event("b/m", "drop"),
  ];
  expect(explain(events, "en")?.split("\n")).toEqual([
    "⚠️ clawmend: this turn failed.",
    "a/m: the provider is overloaded (HTTP 529). Tried 3 times.",
    "b/m: the provider went silent. Tried once.",
    "Send the message again later, or choose another model.",
    "Details: `clawmend log --run 01234567`",
  ]);
});

test("does not advise sending a runaway again", () => {
  expect(explain([event("a/m", "stop", "tool_loop")], "zh")).toMatch(/已将其终止。\n请换一种说法/);
});

test.for([
  ["a run that the relay never saw", []],
  ["an error that OpenClaw got unchanged", [event("a/m", "break", "truncated"), event("a/m", "pass", "auth")]],
  ["a fault that the run got past", [event("a/m", "hand_over", "overloaded"), event("b/m", "answer")]],
  ["a hold that the user stopped", [event("a/m", "retry", "overloaded"), event("a/m", "cancel")]],
])("says nothing about %s", ([, events]) => {
  expect(explain(events, "en")).toBeUndefined();
});
