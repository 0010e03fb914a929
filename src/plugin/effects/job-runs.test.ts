import { expect, test } from "vitest";
import { continuing, finishedRun, startedRun } from "./job-runs.ts";

const T = Date.parse("2027-01-04T08:00:00Z");
const HOUR = 3_600_000;
const ONE_SHOT = { kind: "at", at: "2027-01-04T08:00:00.000Z" };
const HOURLY = { kind: "every", everyMs: HOUR, anchorMs: T };
const DAILY = { kind: "cron", expr: "0 8 * * *" };
const KILLED = "cron: job interrupted by gateway restart";
const jobOf = (schedule, dueAt) => ({ id: "j", name: "news", schedule, payload: {}, state: { nextRunAtMs: dueAt } });

/** Plays runs of `{ due, at?, tookMs?, next?, status?, error? }`, and numbers each by its occurrence. */
function occurrences(schedule, runs, before) {
  const ids = [];
  let latest = before;
  for (const { due, at = due + 5, tookMs = 20_000, next, status = "error", error, unreported, ...run } of runs) {
    const job = jobOf(run.schedule ?? schedule, due);
    latest = startedRun(latest, job, at, "");
    ids.push(latest.occurrence);
    const nextRunAtMs = typeof next === "function" ? next(at + tookMs) : next;
    if (!unreported) latest = finishedRun(latest, { job, status, error, runAtMs: at, durationMs: tookMs, nextRunAtMs });
  }
  return before ? ids : ids.map((id) => [...new Set(ids)].indexOf(id));
}

const after = (delayMs) => (endedAt) => endedAt + delayMs;
const FIRST_RETRY = T + 50_005;
const SECOND_RETRY = FIRST_RETRY + 80_005;

test.each([ONE_SHOT, HOURLY, DAILY])("the retries of a job of kind $kind share its occurrence", (schedule) => {
  const runs = [{ due: T, next: after(30_000) }, { due: FIRST_RETRY, next: after(60_000) }, { due: SECOND_RETRY }];
  expect(occurrences(schedule, runs)).toEqual([0, 0, 0]);
});

test.each([HOURLY, DAILY])(
  "the next slot of a job of kind $kind is a new occurrence, also after an error",
  (schedule) => {
    const runs = [
      { due: T, next: T + HOUR },
      { due: T + HOUR, status: "ok", next: T + 2 * HOUR },
      { due: T + 2 * HOUR },
    ];
    expect(occurrences(schedule, runs)).toEqual([0, 1, 2]);
  },
);

test("a short interval that an error puts off is a new occurrence", () => {
  const runs = [{ due: T, next: after(30_000) }, { due: FIRST_RETRY }];
  expect(occurrences({ ...HOURLY, everyMs: 25_000 }, runs)).toEqual([0, 1]);
});

test("a run by hand is its own occurrence, and the retry that was due still belongs to the first", () => {
  const byHand = { due: FIRST_RETRY, at: T + 25_000, tookMs: 1000, status: "ok", next: FIRST_RETRY };
  for (const schedule of [ONE_SHOT, HOURLY]) {
    expect(occurrences(schedule, [{ due: T, next: after(30_000) }, byHand, { due: FIRST_RETRY }])).toEqual([0, 1, 0]);
  }
});

test("after a kill, a run ahead of the next slot makes up for the one that was cut off", () => {
  const killed = { due: T, error: KILLED, next: T + HOUR };
  expect(occurrences(HOURLY, [killed, { due: T + 140_000 }])).toEqual([0, 0]);
  expect(occurrences(HOURLY, [killed, { due: T + HOUR }])).toEqual([0, 1]);
  expect(occurrences(ONE_SHOT, [{ ...killed, next: T }, { due: T + 140_000 }])).toEqual([0, 0]);
});

test("a job that the user has set to another time is a new occurrence", () => {
  const later = { kind: "at", at: "2027-01-04T09:00:00.000Z" };
  expect(
    occurrences(ONE_SHOT, [
      { due: T, next: after(30_000) },
      { due: T + HOUR, schedule: later },
    ]),
  ).toEqual([0, 1]);
});

test("a copy stays in the occurrence that it continues, even if a run's end is never reported", () => {
  const runs = [{ due: T, unreported: true }, { due: T + 140_000, next: after(60_000) }, { due: T + 300_000 }];
  expect(occurrences(ONE_SHOT, runs, continuing("job:old", jobOf(ONE_SHOT)))).toEqual(Array(3).fill("job:old"));
});
