import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { fakeInstall } from "../../../test/support/fake-install.ts";
import { configSchema } from "../../config/schema.ts";
import { readAlerts } from "../../review/notify/alerts.ts";
import { createClinic } from "./clinic.ts";

// Jobs run in this process, around a simulated probe and handlers. A repair has 50 ms.
const world = vi.hoisted(() => ({}));
vi.mock("./job.ts", () => ({
  runJob: async (name, ward, signal, input, onRepair) =>
    (await import("./treat.ts"))[name](ward, input, signal, async (underWay) => {
      world.leftMs ??= underWay?.leftMs;
      onRepair(underWay && { ...underWay, leftMs: 50 });
    }),
}));
vi.mock("../gateway/probe.ts", () => ({ probeGateway: async () => world.faults }));
vi.mock("../install/probe.ts", () => ({ probeInstall: async () => [] }));
vi.mock("../actions/apply.ts", () => ({ applyActions: () => world.repair() }));

const words = (en) => ({ en, zh: en });
const fault = (id, action) => ({
  case: id,
  category: "gateway",
  subject: "s",
  detail: words(id),
  fixes: [{ summary: words(action), actions: [{ do: action }] }],
});
let [visit, reports, alerts] = [];

beforeEach(async () => {
  const ward = { ...(await fakeInstall()).ward, settings: configSchema.parse({}).healer };
  const clinic = createClinic(
    {},
    Object.assign(vi.fn(), { problem: (_, error) => expect.unreachable(error) }),
    new AbortController().signal,
  );
  const folder = join(ward.home, "reports");
  visit = (reason, isServing = false) => clinic.treat(ward, { reason, symptom: "down", isServing });
  reports = () =>
    readdirSync(folder)
      .sort()
      .map((name) => readFileSync(join(folder, name), "utf8"));
  alerts = () => readAlerts(ward.home).map(({ kind, details }) => `${kind}: ${details.map(({ en }) => en)}`);
  world.leftMs = undefined;
});

test("a start that keeps failing leaves one diagnosis, and the next outage another", async () => {
  Object.assign(world, {
    faults: [fault("gateway-down", "gateway.restart")],
    repair: () => Promise.reject(new Error("exit 1")),
  });
  for (const reason of ["start", "start", "start", "escalate"]) await visit(reason);
  expect(reports()).toEqual([expect.stringContaining("exit 1")]);
  expect(alerts()).toEqual(["repair_failed: gateway-down,exit 1"]);
  await visit("routine", true);
  await visit("start");
  expect(reports()).toHaveLength(2);
});

test("a repair that outlasts the budget is escalated while it runs, and is left to finish", async () => {
  world.faults = [fault("logs-large", "log.trim")];
  world.repair = async () => {
    await vi.waitFor(() => expect(reports()).toEqual([expect.stringMatching(/Diagnosis[\s\S]*still under way/)]), 5000);
    world.faults = [];
  };
  expect([(await visit("start")).status, Math.round(world.leftMs / 5000) * 5]).toEqual(["repaired", 30]);
  await visit("routine", true);
  expect(alerts()).toEqual(["repaired: logs-large,log.trim"]);
});
