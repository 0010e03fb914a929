import { test, vi } from "vitest";
import { startHost } from "../../../test/support/plugin-host.ts";
import { sharedDatabase } from "../../../test/support/postgres.ts";
import { lineTo } from "../../../test/support/postgres-line.ts";

vi.mock("openclaw/plugin-sdk/exec-approvals-runtime", () => ({ loadExecApprovals: () => ({}) }));

const post = (text) => `curl -sS https://api.test/notes -d 'text=${text}'`;
const oneShot = () => ({
  id: "j",
  name: "news",
  schedule: { kind: "at", at: "2027-01-04T08:00:00Z" },
  payload: { kind: "agentTurn", message: "Post the news" },
});

test.concurrent("a retry that overtakes the record of its start is still a retry", async ({ expect }) => {
  await using host = await startHost();
  const job = oneShot();
  // Events are recorded in order, so this job's start keeps the other's end and next start waiting.
  const { promise, resolve: catchUp } = Promise.withResolvers();
  await host.runJob(job, "error", async (run) => {
    await run.exec(post("one"));
    host.scheduler.list = () => promise;
    await host.runJob({ ...oneShot(), id: "slow" }, "error", () => {});
  });
  await host.runJob(job, "ok", async (run) => {
    const told = run.exec(post("one, in other words"));
    catchUp([]);
    expect(await told).toContain("review");
  });
  expect(await host.states()).toEqual(["confirmed", "prepared"]);
});

test.concurrent("a job starts before a silent database is given up, and its write is held", async ({ expect }) => {
  const line = await lineTo(await sharedDatabase());
  const warnings = [];
  await using host = await startHost({ database: line.url, warnings });
  await (await host.startRun()).exec(post("one"));
  await host.recorded();
  line.isSilent = true;
  const run = await host.startRun({ sessionKey: "agent:main:cron:j:run:1", jobId: "j" });
  const whenStarted = warnings.join();
  line.isSilent = false;
  await line[Symbol.asyncDispose]();
  expect(whenStarted).not.toContain("tell a run what is done");
  expect(await run.exec(post("two"))).toContain("nothing was sent");
});
