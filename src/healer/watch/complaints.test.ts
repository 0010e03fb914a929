import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createComplaints } from "./complaints.ts";
import { followFiles } from "./files.ts";
import { leaveNote, takeNotes } from "./inbox.ts";
import { endOfStep, isWorthHealing, mayRestart } from "./worth-healing.ts";

const TURN = { reason: "complaint", symptom: "A turn failed" };

function begin() {
  const home = mkdtempSync(join(tmpdir(), "clawmend-watch-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, ".config/openclaw"), { recursive: true });
  let saves = 0;
  function save(name, text = `{${" ".repeat(++saves)}`) {
    writeFileSync(join(home, "draft"), text);
    renameSync(join(home, "draft"), join(home, name));
  }
  save("models.json", "{}");
  save("openclaw.json", '{ models: { $include: "models.json" } }');
  const install = { configFile: join(home, "openclaw.json"), stateDir: home, userHome: home };
  const complaints = createComplaints(followFiles({ home, install, env: { HOME: home } }));
  let second = 0;
  /** The seconds until something is due, on a simulated clock. */
  function wait(most, each = () => {}) {
    for (let waited = 0; waited < most; waited++, second++) {
      each(second * 1000);
      complaints.followEdits(second * 1000);
      const due = complaints.due(second * 1000);
      due?.take();
      if (due) return waited;
    }
    return undefined;
  }
  return { home, save, complaints, wait, now: () => second * 1000 };
}

test.for(["openclaw.json", "models.json", ".env", ".config/openclaw/gateway.env"])(
  "an edit of %s is looked into once, 5 s after the last save",
  (name) => {
    const { save, wait } = begin();
    expect(wait(100)).toBeUndefined();
    expect(wait(20, (now) => now % 4000 === 0 && save(name))).toBeUndefined();
    save(name);
    expect([wait(100), wait(100)]).toEqual([5, undefined]);
  },
);

test("while the gateway awaits a start, an edit is prepared for and nothing else is due", () => {
  const { save, complaints } = begin();
  complaints.add("turn", TURN, 0);
  expect(complaints.due(0, true)).toBeUndefined();
  save("openclaw.json");
  complaints.followEdits(0);
  expect([4999, 5000].map((now) => complaints.due(now, true)?.complaint.reason)).toEqual([undefined, "prepare"]);
});

test("an open editor gets a minute, and a failed turn waits for it too", () => {
  const { home, save, complaints, wait } = begin();
  symlinkSync("user@host.1", join(home, ".#openclaw.json"));
  save("openclaw.json");
  complaints.add("turn", TURN, 0);
  expect(wait(100)).toBe(60);
});

test("someone who writes over repairs is left alone for longer each time", () => {
  const { save, complaints, wait, now } = begin();
  const waits = Array.from({ length: 4 }, () => {
    save("openclaw.json");
    const waited = wait(1000);
    complaints.noteRepairedEdit(now());
    return waited;
  });
  expect(waits).toEqual([5, 15, 45, 135]);
});

test("a repair that is rolled back is no new edit, but the same edit made again after a repair is", () => {
  const { save, complaints, wait, now } = begin();
  save("openclaw.json", "{ bad");
  expect(wait(100)).toBe(5);
  save("openclaw.json", "{ tried");
  wait(2);
  save("openclaw.json", "{ bad");
  expect(wait(100)).toBeUndefined();
  complaints.noteRepairedEdit(now());
  save("openclaw.json", "{ bad");
  expect(wait(100)).toBe(15);
});

test("a stream of failed turns is looked into ever more rarely", () => {
  const { complaints, wait } = begin();
  const waits = Array.from({ length: 5 }, () => wait(1000, (now) => complaints.add("turn", TURN, now)));
  expect(waits).toEqual([0, 30, 60, 120, 240]);
});

test("each look is followed by another an hour later", () => {
  const { complaints, wait } = begin();
  complaints.add("serving", { reason: "routine" }, 0);
  expect([wait(1), wait(4000), wait(4000)]).toEqual([0, 3600, 3600]);
});

test("the inbox holds only the latest note of each kind", () => {
  const { home } = begin();
  for (const text of ["one", "二"]) leaveNote(home, { kind: "turn_failed", text });
  expect(readdirSync(join(home, "inbox"))).toHaveLength(1);
  expect([takeNotes(home), takeNotes(home)]).toEqual([[{ kind: "turn_failed", text: "二" }], []]);
});

const fault = (id, more) => ({ case: id, subject: "s", fixes: [], ...more });
const DOWN = fault("gateway-down");
const RUINED = fault("config-syntax", { blocksStart: true });
const MENDABLE = { ...RUINED, fixes: [{}] };

test.for([
  [[DOWN], "missed"],
  [[fault("logs-large"), DOWN], "missed"],
  [[RUINED, DOWN], "failed"],
])("a start that left %j has %s", ([faults, end]) => {
  expect(endOfStep({ status: "unrepaired", repairs: [], faults })).toBe(end);
});

test("a routine look restarts the gateway only for its suppressed channels", () => {
  const cases = ["gateway-channels-suppressed", "clawmend-plugin-not-loaded"];
  expect(cases.map((id) => mayRestart([fault(id)], { reason: "routine" }))).toEqual([true, false]);
});

test.for([
  ["complaint", [fault("key-rejected")], true],
  ["complaint", [fault("quota-exhausted")], false],
  ["complaint", [], false],
  ["routine", [DOWN], false],
  ["edit", [RUINED], false],
  ["edit", [MENDABLE], true],
  ["retry", [RUINED, DOWN], false],
  ["retry", [MENDABLE, DOWN], true],
  ["retry", [DOWN], true],
  ["recheck", [MENDABLE], false],
  ["recheck", [DOWN], true],
])("after a diagnosis, a %s that finds %j is worth a heal: %s", ([reason, faults, isWorth]) => {
  const earlier = { escalated: ["quota-exhausted s", "config-syntax s"], left: ["config-syntax", "gateway-down"] };
  expect(isWorthHealing(faults, { reason, ...earlier })).toBe(isWorth);
});
