// Breaks a real OpenClaw in each way, and times `clawmend heal` beside `openclaw doctor --fix` on the same fault.
// Usage: npm run bench -- heal [--turns] [--no-doctor] [--only PATTERN | --tightest] [--runs N]
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { FAULTS, openClinic } from "../e2e/support/clinic.ts";
import { ANSWER } from "../e2e/support/turns.ts";

const options = {
  turns: { type: "boolean" },
  doctor: { type: "boolean", default: true },
  only: { type: "string", default: "" },
  tightest: { type: "boolean" },
  runs: { type: "string", default: "1" },
};
const { turns, doctor, only, tightest, runs } = parseArgs({ options, allowNegative: true }).values;
/** The config faults on which doctor gives up soonest, or which take us longest. */
const TIGHTEST =
  /missing (comma|brace)|included file|UTF-16|a misspelt (key|choice)|port in quotes|channel's|empty config/;
const chosen = tightest ? TIGHTEST : new RegExp(only);
const clinic = await openClinic();
const { install, ward } = clinic;
const folders = [ward.install.stateDir, ward.home];
const emptyCache = () => rmSync(join(ward.home, "cache"), { recursive: true, force: true });
const seconds = (ms) => +(ms / 1000).toFixed(2);

async function timed(work) {
  const start = performance.now();
  return { result: await work(), ms: performance.now() - start };
}

/** The run that took the median time. */
async function median(count, run) {
  const all = [];
  for (let round = 0; round < count; round++) all.push(await run());
  return all.sort((a, b) => a.ms - b.ms)[all.length >> 1];
}

/** Each try starts from the same files, with nothing cached. */
async function broken(fault, repair) {
  await clinic.stopGateway();
  for (const folder of folders) {
    rmSync(folder, { recursive: true });
    execFileSync("cp", ["-a", `${folder}.sound`, folder]);
  }
  const isIntact = clinic.edit(fault.name);
  if (fault.running) await install.startGateway();
  const cleanUp = await fault.cause(install);
  try {
    const { ms, result } = await timed(repair);
    const { findings } = (await clinic.clawmend("check", ...(fault.network ? [] : ["--no-network"]))).json;
    const isGone = !findings.some((finding) => finding.case === (fault.bypassed ?? fault.case));
    return {
      ms,
      result,
      isGone,
      keptEdit: isIntact(),
      answered: await result.turn?.(isGone),
    };
  } finally {
    await cleanUp?.();
  }
}

async function heal(fault) {
  const { json } = await clinic.clawmend(
    "heal",
    ...(fault.running ? [] : ["--no-restart"]),
    ...(fault.network ? [] : ["--no-network"]),
  );
  async function turn(isGone) {
    if (!turns || !isGone) return undefined;
    await clinic.clawmend("heal", "--no-network");
    const { text, remembers } = await clinic.turn().catch(() => ({}));
    return text === ANSWER && remembers;
  }
  const isNamed = json.remaining.some((finding) => finding.case === fault.case);
  return { turn, otherwise: !isNamed ? "missed" : json.offers.length > 0 ? "offered" : "diagnosed" };
}

try {
  await clinic.admit();
  emptyCache();
  for (const folder of folders) execFileSync("cp", ["-a", folder, `${folder}.sound`]);
  const check = () => timed(() => clinic.clawmend("check", "--no-network"));
  const cold = await median(7, () => {
    emptyCache();
    return check();
  });
  const warm = await median(7, check);
  console.log(`check: ${seconds(cold.ms)} s with an empty cache, and ${seconds(warm.ms)} s again (medians of 7)`);

  for (const fault of FAULTS.filter(({ name, isPossible = true }) => isPossible && chosen.test(name))) {
    const ours = await median(Number(runs), () => broken(fault, () => heal(fault)));
    const theirs =
      doctor &&
      (await broken(fault, () =>
        install.openclaw(["doctor", "--fix", "--non-interactive"], { timeout: 120_000, killSignal: "SIGKILL" }),
      ));
    const cell = ({ ms, isGone, keptEdit, answered }, otherwise) =>
      [
        `${seconds(ms)} s`,
        isGone ? "repaired" : otherwise,
        !keptEdit && "edit or comment lost",
        answered !== undefined && (answered ? "answered" : "NO ANSWER"),
      ]
        .filter(Boolean)
        .join(", ");
    const beside = theirs ? [cell(theirs, "not repaired"), `${(theirs.ms / ours.ms).toFixed(1)}x`] : [];
    console.log(
      `| ${[fault.name + (fault.running ? " (running)" : ""), cell(ours, ours.result.otherwise), ...beside].join(" | ")} |`,
    );
  }
} finally {
  await clinic.close();
}
