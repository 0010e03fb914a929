import { expect, test, vi } from "vitest";
import { ToolCalls } from "./tool-calls.ts";

test("pieces that all repeat the name are parted into calls, with one parse for each call", () => {
  const written = JSON.stringify({ code: '{"a":{"b":"\\"}}'.repeat(50), more: { of: {} } });
  const calls = new ToolCalls();
  using parse = vi.spyOn(JSON, "parse");
  for (const argumentsText of written + written)
    calls.push({ type: "tool-call", slot: 0, name: "write", argumentsText });
  expect(parse).toHaveBeenCalledTimes(1);
  expect(calls.all.map((call) => call.argumentsText)).toEqual([written, written]);
});
