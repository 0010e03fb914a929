import { sql } from "kysely";
import { describe, expect, vi } from "vitest";
import { runOnce, UsageError } from "../dist/index.js";
import { it, until, WRITE } from "./support/run.ts";

describe.skipIf(process.platform === "win32")("runOnce", () => {
  it("shares its keys with the command line, and stores no secret of its `env`", async ({ place }) => {
    const script = `${WRITE}; echo "$SHOP_TOKEN"`;
    const env = { SHOP_TOKEN: "hunter2hunter2" };
    const result = await runOnce({ key: "k", command: ["sh", "-c", script], home: place.home, cwd: place.home, env });
    expect(result).toMatchObject({ is: "confirmed", ran: true, output: { stdout: Buffer.from("hunter2hunter2\n") } });
    expect(await place.run(script)).toMatchObject({ exitCode: 0, stdout: "[redacted]" });
    expect(place.writes()).toEqual(["k"]);
  });

  it("calls a function once among concurrent calls, and replays its result", async ({ place: { home } }) => {
    const action = vi.fn(async ({ key }) => ({ id: key }));
    const options = { key: "k", name: "pay", action, home };
    const results = await Promise.all(Array.from({ length: 20 }, () => runOnce(options)));
    expect(results.filter(({ is }) => is !== "confirmed" && is !== "in_flight")).toEqual([]);
    expect(await runOnce(options)).toMatchObject({ is: "confirmed", ran: false, output: { value: { id: "k" } } });
    expect(await runOnce({ ...options, name: "refund" })).toMatchObject({ is: "refused", cause: "other_action" });
    expect(action).toHaveBeenCalledOnce();
  });

  it("replays a confirmed key, and runs nothing else, if the ledger cannot be written", async ({ place }) => {
    const options = { key: "k", name: "pay", action: () => 1, home: place.home };
    await runOnce(options);
    const refuse = sql`create trigger full before insert on journal begin select raise(abort, 'disk is full'); end`;
    await place.inLedger(({ store }) => refuse.execute(store));
    expect(await runOnce(options)).toMatchObject({ is: "confirmed", ran: false, output: { value: 1 } });
    expect(await runOnce({ ...options, key: "new" })).toMatchObject({ is: "refused", cause: "ledger" });
  });

  it("does not pass over a config in UTF-16", async ({ place: { home, touch } }) => {
    touch("config.yaml", Buffer.from("\ufeffeffects:\n  settle: 1h\n", "utf16le"));
    await expect(runOnce({ key: "k", command: ["true"], home })).rejects.toThrow("UTF-8");
  });

  it("gives a check that hangs 10 s if the timeout is short", async ({ place: { home }, onTestFinished }) => {
    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const aborted = [];
    const check = async ({ signal }) => {
      await Promise.resolve();
      for (const ms of [9900, 200]) aborted.push(vi.advanceTimersByTime(ms) && signal.aborted);
      return new Promise(() => {});
    };
    const action = () => Promise.reject(new Error("reset"));
    expect(await runOnce({ key: "k", name: "pay", action, check, timeoutMs: 1000, home })).toMatchObject({ review: 1 });
    expect(aborted).toEqual([false, true]);
  });

  it("confirms a function whose result is not JSON", async ({ place: { home } }) => {
    const options = { key: "k", name: "count", action: async () => 1n, home };
    expect(await runOnce(options)).toMatchObject({ is: "confirmed", output: { value: 1n } });
    expect(await runOnce(options)).toMatchObject({ is: "confirmed", output: undefined, outputLoss: "truncated" });
  });

  it("asks a check function, and takes its failure for doubt", async ({ place: { home } }) => {
    const fail = () => Promise.reject(new Error("reset"));
    const options = { key: "k", name: "pay", action: fail, settleMs: 0, home };
    const reason = "it threw: reset; check: the check threw: reset";
    expect(await runOnce({ ...options, check: fail })).toMatchObject({ is: "unknown", reason, review: 1 });
    const again = { ...options, action: async () => 1, check: async () => "absent" };
    expect(await runOnce(again)).toMatchObject({ is: "confirmed", ran: true });
  });

  it.concurrent.for([
    ["resolve", false],
    ["reject", true],
  ])("proves no absence until a timed-out function comes to %s", async ([end, ran], { place }) => {
    const late = Promise.withResolvers();
    const action = vi.fn().mockReturnValueOnce(late.promise).mockResolvedValue(2);
    const check = async () => "absent";
    const call = () => runOnce({ key: "k", name: "pay", action, check, timeoutMs: 20, settleMs: 0, home: place.home });
    expect(await call()).toMatchObject({ is: "unknown", ran: true });
    expect(await call()).toMatchObject({ is: "unknown", ran: false });
    late[end](1);
    await until(async () => !(await place.operation()).senders);
    expect(await call()).toMatchObject({ is: "confirmed", ran, output: { value: ran ? 2 : 1 } });
  });

  it("ends a command at the signal, and starts none after it", async ({ place: { home, writes } }) => {
    const controller = new AbortController();
    const options = { command: ["sh", "-c", `${WRITE}; sleep 30`], signal: controller.signal, home, cwd: home };
    const running = runOnce({ ...options, key: "a" });
    await until(() => writes().length > 0);
    controller.abort(new Error("shutting down"));
    expect(await running).toMatchObject({ is: "unknown", reason: "shutting down" });
    expect(await runOnce({ ...options, key: "b" })).toMatchObject({ is: "refused", cause: "aborted" });
    expect(writes()).toEqual(["a"]);
  });

  it.for([
    { key: " " },
    { key: "\ud83d" },
    { check: " " },
    { check: null },
    { command: [] },
    { timeoutMs: Number.NaN },
    { settleMs: -1 },
  ])("rejects %o", async (bad, { place: { home } }) => {
    await expect(runOnce({ key: "k", command: ["true"], home, ...bad })).rejects.toThrow(UsageError);
  });
});
