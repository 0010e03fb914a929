import { expect, test } from "vitest";
import { beginVigil, decide } from "./policy.ts";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const is = (state) => ({ state });
const gone = (how) => ({ state: "not_running", how });

/** The policy on a simulated clock, with a look every half second. */
function simulate(isWanted = false) {
  let vigil = beginVigil(isWanted);
  let at = 0;
  const steps = [];
  function look(gateway, more = {}) {
    const seen = { gateway, elapsedMs: 500, step: "over", isUpdating: false, hasChanged: false, ...more };
    const next = decide(vigil, seen);
    at += seen.elapsedMs;
    vigil = next.vigil;
    if (next.step) steps.push({ step: next.step, at });
    return next.step;
  }
  /** Ends early at a step, and returns it with the time that it took. */
  function run(forMs, gateway, more = {}) {
    for (const from = at; at - from < forMs; ) {
      const step = look(gateway, more);
      if (step) return { step, afterMs: at - from };
    }
    return undefined;
  }
  function boot(servesMs = 5 * SECOND) {
    run(15 * SECOND, is("starting"), { step: "running" });
    run(servesMs, is("ready"));
  }
  return { look, run, boot, steps, vigil: () => vigil, now: () => at };
}

function serving() {
  const watch = simulate();
  watch.run(HOUR, is("ready"));
  return watch;
}

test("a crash is noticed at the next look, and healed within 2 s", () => {
  const watch = serving();
  watch.look(gone("crashed"));
  expect(watch.vigil().phase).toBe("down");
  expect(watch.run(MINUTE, gone("crashed"))).toEqual({ step: "start", afterMs: 1000 });
});

test("a freeze is healed within 30 s, though each look then takes 4.5 s", () => {
  const { step, afterMs } = serving().run(MINUTE, is("silent"), { elapsedMs: 4500 });
  expect([step, afterMs > 20 * SECOND, afterMs <= 27 * SECOND]).toEqual(["start", true, true]);
});

test("a gateway that answers now and then is busy, not frozen", () => {
  const watch = serving();
  for (let round = 0; round < 20; round++) {
    watch.run(18 * SECOND, is("silent"));
    watch.look(is("not_ready"));
  }
  expect(watch.steps).toEqual([]);
});

test.for(["starting", "stopping"])("a gateway that is %s has a quarter of an hour, even in silence", (state) => {
  const watch = serving();
  watch.look(is(state));
  expect(watch.run(HOUR, is("silent")).afterMs).toBeGreaterThan(15 * MINUTE);
});

test.for([20 * SECOND, 8 * HOUR])("a sleep or a clock jump of %d ms is no silence", (elapsedMs) => {
  const watch = serving();
  watch.run(15 * SECOND, is("silent"));
  watch.look(is("silent"), { elapsedMs });
  expect(watch.run(MINUTE, is("silent")).afterMs).toBeGreaterThan(20 * SECOND);
});

test("an update is left to finish, and to start the gateway itself", () => {
  const watch = serving();
  expect(watch.run(HOUR, gone("crashed"), { isUpdating: true })).toBeUndefined();
  expect(watch.run(MINUTE, gone("crashed"))).toEqual({ step: "start", afterMs: 10 * SECOND });
});

test("the service manager restarts first, and is followed when it gives up", () => {
  const watch = serving();
  expect(watch.run(HOUR, gone("restarting"))).toBeUndefined();
  expect(watch.run(MINUTE, gone("crashed")).step).toBe("start");
});

test.for([
  ["a stop", [gone("stopped")]],
  ["a stop that first looks like a crash", [gone("crashed"), gone("stopped")]],
  ["a stop, after which another program takes the port", [gone("stopped"), is("port_taken")]],
  ["an end that leaves no trace", [gone("unknown")]],
  ["a move to a remote gateway", [is("remote")]],
])("%s is not undone, whatever changes", ([, states]) => {
  const watch = serving();
  for (const state of states) watch.look(state);
  watch.run(HOUR, states.at(-1), { hasChanged: true });
  expect(watch.steps).toEqual([]);
});

test.for([gone("stopped"), gone("unknown"), is("port_taken")])(
  "at first sight, %j is started only if wanted",
  (state) => {
    expect([true, false].map((isWanted) => simulate(isWanted).run(HOUR, state)?.step)).toEqual(["start", undefined]);
  },
);

test("the first start is wanted only until the gateway has run", () => {
  const watch = simulate(true);
  watch.run(MINUTE, gone("unknown"));
  watch.boot();
  expect(watch.run(HOUR, gone("stopped"))).toBeUndefined();
});

test("no second step is taken while one runs", () => {
  expect(serving().run(HOUR, gone("crashed"), { step: "running" })).toBeUndefined();
});

test("a crash loop ends in one escalation", () => {
  const watch = serving();
  while (watch.now() < HOUR && watch.run(HOUR, gone("crashed")).step === "start") watch.boot();
  while (watch.now() < 5 * HOUR) watch.run(HOUR, gone("crashed"));
  const steps = watch.steps.map(({ step }) => step).filter((step) => step !== "recheck");
  expect(steps).toEqual([...Array(5).fill("start"), "escalate"]);
});

test("a gateway that is suspended as its start ends is frozen all the same", () => {
  const watch = serving();
  watch.look(is("starting"));
  expect(watch.run(HOUR, { state: "silent", isSuspended: true }).afterMs).toBeLessThan(30 * SECOND);
});

test("a heal that changes nothing, or crashes, is not repeated for ever", () => {
  const watch = serving();
  const waits = Array.from({ length: 6 }, () => watch.run(HOUR, gone("crashed")));
  expect(waits.map(({ afterMs }) => afterMs / SECOND)).toEqual([1.5, 5, 30, 120, 600, 0.5]);
  expect(waits.at(-1).step).toBe("escalate");
});

test("a crash a day never adds up to a loop", () => {
  const watch = serving();
  for (let day = 0; day < 8; day++) {
    expect(watch.run(HOUR, gone("crashed"))).toEqual({ step: "start", afterMs: 1500 });
    watch.boot(11 * MINUTE);
  }
});

test("after a heal has failed, it only rechecks, until something changes", () => {
  const watch = serving();
  watch.run(MINUTE, gone("crashed"));
  watch.look(gone("crashed"), { step: "failed" });
  expect(watch.run(HOUR, gone("crashed"))).toEqual({ step: "recheck", afterMs: MINUTE });
  expect(watch.look(gone("crashed"), { hasChanged: true })).toBe("retry");
});

test("a heal that started the gateway has not failed, though it left another fault", () => {
  const watch = serving();
  watch.run(MINUTE, gone("crashed"));
  watch.run(MINUTE, is("ready"), { step: "running" });
  watch.look(gone("crashed"), { step: "failed" });
  expect(watch.run(MINUTE, gone("crashed")).step).toBe("start");
});

test("a start that fails for no known reason backs off, also after a retry, and is escalated once", () => {
  const watch = serving();
  watch.run(MINUTE, gone("crashed"));
  watch.look(gone("crashed"), { step: "failed" });
  watch.look(gone("crashed"), { hasChanged: true });
  const next = Array.from({ length: 6 }, () => {
    if (watch.look(gone("crashed"), { step: "missed" })) return watch.steps.at(-1).step;
    const { step, afterMs } = watch.run(HOUR, gone("crashed"));
    return step === "start" ? afterMs / SECOND : step;
  });
  expect(next).toEqual([5, 30, 120, 600, "escalate", "recheck"]);
});
