import { expect, test, vi } from "vitest";
import { READ_TOOL } from "../drill/ask.ts";
import { startRig } from "../drill/rig.ts";
import { WIRES } from "../drill/wire/wires.ts";
import { chat } from "../protocols/chat.ts";
import { readRequest, unloaded } from "../protocols/request.ts";

vi.mock("../protocols/request.ts", { spy: true });

test("each of many open requests has its reply repaired against its own tools", async () => {
  const names = Array.from({ length: 120 }, (_, at) => `read_${at}`);
  const everyone = Promise.withResolvers();
  await using rig = await startRig(async ({ toolNames: [name] }, earlier) => {
    if (earlier === names.length - 1) everyone.resolve();
    await everyone.promise;
    return { call: { name: `functions.${name}`, argumentsText: '{"path":"a"}' } };
  });
  const bodyFor = (name) => WIRES.chat.request("Read it. ".repeat(600), [{ ...READ_TOOL, name }]);
  const heard = await Promise.all(names.map((name) => rig.ask({ protocol: "chat", model: "m", body: bodyFor(name) })));
  expect(heard.map(({ text }) => /"name":"(.*?)"/.exec(text)[1])).toEqual(names);
  expect(rig.provider.exchanges).toHaveLength(names.length);
  expect(unloaded).toHaveBeenCalledTimes(names.length - 101);
});

test("an unloaded request is parsed again once, and only for its conversation or its tools", () => {
  const body = { model: "m", tool_choice: "none", ...WIRES.chat.request("Hi", [READ_TOOL]) };
  const [read, parseAgain] = [readRequest(chat, body), vi.fn(() => structuredClone(body))];
  const request = unloaded(read, parseAgain);
  expect([request.model, request.toolNames, request.forbidsCalls]).toEqual(["m", ["read"], true]);
  expect(parseAgain).not.toHaveBeenCalled();
  expect([request.body, request.tools, request.recentHistory()]).toEqual([body, read.tools, read.recentHistory()]);
  expect(parseAgain).toHaveBeenCalledOnce();
});
