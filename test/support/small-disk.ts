// Run as root of a mount namespace. It mounts a small disk under the given folder, and prints what the probes see there.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, rmSync, statfsSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { probeDisk, probePermissions } from "../../src/healer/storage/probes.ts";
import { snapshotDatabases } from "../../src/healer/storage/snapshots.ts";
import { createPatient, write } from "./storage.ts";

const disk = join(process.argv[2], "disk");
mkdirSync(disk);
execFileSync("mount", ["-t", "tmpfs", "-o", "size=8m,nr_inodes=200", "tmpfs", disk]);
const it = createPatient(disk);
it.settings.logs_mb = 10;
const faults = async () =>
  [...(await probeDisk(it.now())), ...(await probePermissions(it.now()))].filter(({ isWarning }) => !isWarning);

function untilFull(add) {
  try {
    for (let count = 0; ; count++) add(count);
  } catch (error) {
    if (error.code !== "ENOSPC") throw error;
  }
}

const seen = { sound: await faults(), snapshots: (await snapshotDatabases(it.now())).map(({ outcome }) => outcome) };

const log = write(join(it.stateDir, "logs/gateway.log"), "");
untilFull(() => appendFileSync(log, "a line\n".repeat(10_000)));
truncateSync(log, readFileSync(log).length - 100);
appendFileSync(log, "\nthe last line\n");
const [full] = await faults();
const free = statfsSync(disk).bavail;
await it.apply(full.fixes[0]);
seen.fullOfLog = [full.case, free, await faults(), readFileSync(log, "utf8").slice(-14)];

const film = write(join(it.stateDir, "media/film"), "");
untilFull(() => appendFileSync(film, Buffer.alloc(65_536)));
const [{ fixes, advice }] = await faults();
seen.fullOfOther = [fixes, advice?.en];
rmSync(film);

untilFull((count) => write(join(it.stateDir, "media", String(count)), ""));
seen.noInodes = (await faults())[0].detail.en;

execFileSync("mount", ["-o", "remount,bind,ro", disk]);
seen.readOnly = (await faults()).map(({ detail }) => detail.en);
console.log(JSON.stringify(seen));
