// Breaks a real OpenClaw in each way, and times `clawmend heal` beside `openclaw doctor --fix` on the same fault.
// Usage: npm run bench:heal -- [--turns] [--no-doctor] [--only PATTERN]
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
};
const { turns, doctor, only } = parseArgs({ options, allowNegative: true }).values;
const clinic = await openClinic();
const { install, ward } = clinic;
const folders = [ward.install.stateDir, ward.home];
const seconds = (ms) => +(ms / 1000).toFixed(2);

async function timed(work) {
  const start = performance.now();
  return { result: await work(), ms: performance.now() - start };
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
    const isGone = !findings.some((finding) => finding.case === fault.case);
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
  rmSync(join(ward.home, "cache"), { recursive: true, force: true });
  for (const folder of folders) execFileSync("cp", ["-a", folder, `${folder}.sound`]);
  const checks = [];
  for (let round = 0; round < 8; round++) checks.push((await timed(() => clinic.clawmend("check", "--no-network"))).ms);
  const [first, ...later] = checks;
  console.log(
    `check: ${seconds(first)} s the first time, then a median of ${seconds(later.sort((a, b) => a - b)[3])} s`,
  );

  for (const fault of FAULTS.filter(({ name, isPossible = true }) => isPossible && new RegExp(only).test(name))) {
    const ours = await broken(fault, () => heal(fault));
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
