// One real OpenClaw is broken in each way and healed. A boot takes too long to make one for each fault, so the faults
// of a stopped install share a boot and a turn at the end; `npm run bench -- heal --turns` makes one for each.
// It also runs the `slow` faults, of which watch.test.ts has the kill and the freeze.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import JSON5 from "json5";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { configSchema } from "../dist/config/schema.js";
import { examine } from "../dist/healer/patient.js";
import { snapshotDatabases } from "../dist/healer/storage/snapshots.js";
import { ageBoots, bootUncleanlyThrice } from "./support/breaker.ts";
import { FAULTS, openClinic } from "./support/clinic.ts";
import { CLAWMEND, until } from "./support/openclaw.ts";
import { startTelegram } from "./support/telegram.ts";
import { ANSWER } from "./support/turns.ts";

let clinic = null;
let telegram = null;
beforeAll(async () => {
  telegram = await startTelegram();
  clinic = await openClinic({ config: { channels: { telegram: telegram.config } }, beforeBoot: bootUncleanlyThrice });
});
afterAll(async () => {
  await clinic?.close();
  telegram.close();
});

const STATIC = ["--no-restart", "--no-network"];
const WHOLE_TURN = { text: ANSWER, remembers: true };
const casesOf = (findings) => findings.filter(({ isWarning }) => !isWarning).map((finding) => finding.case);
const named = (name) => FAULTS.find((fault) => fault.name === name);
const read = () => readFileSync(clinic.install.configFile, "utf8");

function fingerprint() {
  const entries = readdirSync(clinic.ward.install.stateDir, { recursive: true, withFileTypes: true });
  return entries.map(({ parentPath, name }) => {
    const { size, mtimeMs, mode } = statSync(join(parentPath, name), { throwIfNoEntry: false }) ?? {};
    return `${join(parentPath, name)} ${size} ${mtimeMs} ${mode}`;
  });
}

async function breakAndHeal(fault, flags) {
  const isIntact = clinic.edit(fault.name);
  if (fault.running) await clinic.install.reloaded();
  const cleanUp = await fault.cause(clinic.install);
  try {
    const { json, exitCode } = await clinic.clawmend("heal", ...flags);
    const repaired = json.repairs?.filter(({ state }) => state === "kept").map(({ finding }) => finding);
    const shown = JSON.stringify(json, null, 2);
    if (fault.outcome === "repaired") {
      expect([exitCode, casesOf(repaired)], shown).toEqual([0, expect.arrayContaining([fault.bypassed ?? fault.case])]);
      if (fault.bypassed) expect(json.remaining, shown).toContainEqual(expect.objectContaining({ case: fault.case }));
    } else {
      expect(
        json.remaining.map((finding) => finding.case),
        shown,
      ).toContain(fault.case);
      if (fault.advice) expect(json.remaining.find((one) => one.case === fault.case).advice).toMatch(fault.advice);
      expect(
        json.offers.some(({ item }) => item),
        shown,
      ).toBe(fault.outcome === "review");
    }
    if (!fault.losesEdits) expect(isIntact(), read()).toBe(true);
    if (fault.running) expect(await clinic.turn()).toEqual(WHOLE_TURN);
    if (fault.answer) expect(await fault.answer(clinic.install)).toBe(ANSWER);
  } finally {
    await cleanUp?.();
  }
  expect(clinic.hasTranscript()).toBe(true);
}

test("channels that three unclean boots have silently stopped are started again", async () => {
  telegram.write(1001, "Are you there?");
  expect(casesOf((await clinic.clawmend("heal", "--dry-run")).json.remaining)).toEqual(["gateway-channels-suppressed"]);
  expect(telegram.sentTo(1001)).toEqual([]);
  ageBoots(clinic.install);
  const { json } = await clinic.clawmend("heal");
  expect(json.status, JSON.stringify(json)).toBe("repaired");
  await until(() => telegram.sentTo(1001).some(({ text }) => text === ANSWER));
});

describe("with a transcript to lose", () => {
  beforeAll(() => clinic.admit());

  test("setup has left a snapshot, from which a ruined config comes back", async () => {
    const sound = read();
    writeFileSync(clinic.install.configFile, "");
    expect([(await clinic.clawmend("heal", ...STATIC)).json.status, read()]).toEqual([
      "repaired",
      expect.stringContaining("mock/m"),
    ]);
    writeFileSync(clinic.install.configFile, sound);
  });

  test("check and heal leave a healthy install byte for byte as it was", async () => {
    const before = fingerprint();
    expect(casesOf((await clinic.clawmend("check")).json.findings)).toEqual(["gateway-down"]);
    expect((await clinic.clawmend("heal", "--no-restart", "memory is broken")).json).toMatchObject({
      status: "healthy",
    });
    expect(fingerprint()).toEqual(before);
  });

  test.for(FAULTS.filter(({ running }) => !running))("$name: $outcome", async (fault, { skip }) => {
    skip(fault.isPossible === false);
    await breakAndHeal(fault, fault.network ? ["--no-restart"] : STATIC);
  });

  test("a corrupt database comes back from its snapshot once the owner approves", async () => {
    clinic.edit("restore");
    await snapshotDatabases(examine({ ...clinic.ward, settings: configSchema.parse({}).healer }));
    await named("a corrupt agent database").cause(clinic.install);
    const [restore] = (await clinic.clawmend("heal", ...STATIC)).json.offers;
    const { json } = await clinic.clawmend("review", "approve", String(restore.item));
    expect([json.heal.status, clinic.hasTranscript()]).toEqual(["repaired", true]);
    expect((await clinic.clawmend("review", "list")).stdout).not.toContain("database.restore");
  });

  function breakThrice() {
    clinic.edit("three faults");
    const sound = read();
    writeFileSync(
      clinic.install.configFile,
      sound.replace('"local",', '"local"').replace('"bind"', '"bnid"').replace('"mock/m"', '"mokc/m"'),
    );
    return sound;
  }

  test("undo gives back the broken file, and two heals at once repair it once", async () => {
    const sound = breakThrice();
    const broken = read();
    await clinic.clawmend("heal", ...STATIC);
    await clinic.clawmend("undo");
    expect(read()).toBe(broken);
    const both = await Promise.all([1, 2].map(() => clinic.clawmend("heal", ...STATIC)));
    expect([both.map(({ json }) => json.status).sort(), read()]).toEqual([["healthy", "repaired"], sound]);
  });

  test("a heal that is killed at any of its writes leaves a whole config, which the next one repairs", async () => {
    const hook = join(import.meta.dirname, "support/kill-at-write.mjs");
    clinic.edit("killed");
    const sound = read();
    const broken = sound.replace('"local",', '"local"');
    let kills = 0;
    for (let signal = "SIGKILL"; signal; kills++) {
      writeFileSync(clinic.install.configFile, broken);
      const env = { ...clinic.install.env, KILL_AT_WRITE: String(kills) };
      [, signal] = await once(
        spawn(process.execPath, ["--import", hook, CLAWMEND, "heal", ...STATIC], { env }),
        "exit",
      );
      expect([broken, sound]).toContain(read());
    }
    expect([kills > 10, JSON5.parse(read())]).toEqual([true, JSON5.parse(sound)]);
  });

  test("after all that, heal repairs five faults at once and starts the gateway, which answers and remembers", async () => {
    const { install } = clinic;
    const [sound, taken] = [breakThrice(), install.port];
    await named("a key in a variable that is not set").cause(install);
    onTestFinished(await named("another server on the gateway's port").cause(install));
    const { json } = await clinic.clawmend("heal", "网关起不来了");
    clinic.followPort();
    expect([json.status, json.repairs.at(-1).finding.case], JSON.stringify(json)).toEqual(["repaired", "gateway-down"]);
    expect(readFileSync(json.report, "utf8")).toContain("修复");
    expect(await clinic.turn()).toEqual(WHOLE_TURN);
    const mended = sound.replace(`"port": ${taken}`, `"port": ${install.port}`).replace("test-key", "$\u007bMOCK_KEY}");
    expect([read(), (await clinic.clawmend("check")).json.ok]).toEqual([mended, true]);
    expect(JSON.stringify(json) + readFileSync(json.report, "utf8")).not.toContain("test-key");
  });

  test.for(FAULTS.filter(({ running, slow }) => running && !slow))("$name, while it runs: $outcome", (fault) =>
    breakAndHeal(fault, []),
  );
});
