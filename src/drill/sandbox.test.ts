import { expect, it } from "vitest";
import { startSandbox } from "./sandbox.ts";

function post(sandbox, body, key = undefined, waitMs = 5000) {
  const headers = key ? { "idempotency-key": key } : {};
  return fetch(`${sandbox.origin}/orders`, { method: "POST", body, headers, signal: AbortSignal.timeout(waitMs) }).then(
    ({ status }) => status,
    ({ name }) => (name === "TimeoutError" ? "silence" : "reset"),
  );
}

it("stores duplicates, and finds them by key, field and id", async () => {
  await using sandbox = await startSandbox();
  const get = (path) =>
    fetch(sandbox.origin + path).then((response) => (response.ok ? response.json() : response.status));
  await post(sandbox, '{"n":1}', "a");
  await post(sandbox, '{"n":1}', '"a"');
  await post(sandbox, new URLSearchParams({ n: "2" }));
  expect(await get("/orders?key=a")).toHaveLength(2);
  expect(await get("/orders?n=2")).toEqual([{ id: "obj_3", key: null, body: { n: "2" } }]);
  expect(await get("/orders/obj_1")).toEqual({ id: "obj_1", key: "a", body: { n: 1 } });
  expect(await get("/orders/obj_4")).toBe(404);
  expect(await get("/others")).toEqual([]);
  expect(sandbox.requests("/orders")).toHaveLength(5);
});

it.each([
  ["answer", 201, 1],
  ["withhold", "silence", 1],
  ["reset", "reset", 1],
  ["fail", 500, 1],
  ["refuse", 400, 0],
  ["drop", "silence", 0],
  [{ slowMs: 20 }, 201, 1],
])("treats a write as %j", async (treatment, seen, stored) => {
  await using sandbox = await startSandbox();
  sandbox.treat("/orders", treatment);
  expect(await post(sandbox, "x", undefined, seen === "silence" ? 300 : 5000)).toBe(seen);
  await sandbox.received("/orders");
  expect(sandbox.writes("/orders")).toHaveLength(stored);
});

it("plays treatments in order, and repeats the last", async () => {
  await using sandbox = await startSandbox();
  sandbox.treat("/orders", "refuse", "fail");
  expect([await post(sandbox, "x"), await post(sandbox, "x"), await post(sandbox, "x")]).toEqual([400, 500, 500]);
});

it("honours keys when told to", async () => {
  await using sandbox = await startSandbox();
  sandbox.honourKeys("/orders");
  sandbox.treat("/orders", { slowMs: 700 });
  const first = post(sandbox, "x", "a");
  await sandbox.received("/orders");
  expect(await post(sandbox, "x", "a")).toBe(409);
  expect(await sandbox.written("/orders")).toMatchObject({ key: "a", body: "x" });
  expect(await first).toBe(201);
  expect([await post(sandbox, "x", "a"), await post(sandbox, "y", "a")]).toEqual([201, 422]);
  expect(sandbox.writes("/orders")).toHaveLength(1);
});
