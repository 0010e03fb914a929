import { chmodSync } from "node:fs";
import { isWithin } from "../../../system/is-within.ts";
import { Refusal } from "../../../system/refusal.ts";
import type { Handler } from "../../actions/handler.ts";
import { isReadOnly } from "../../config/chart.ts";
import type { Patient } from "../../patient.ts";
import { configFilesOf, realPath } from "../layout.ts";
import { ownerOf } from "../owner.ts";
import { mayBeMeant, type Obstacle, obstacleAt } from "./access.ts";
import { ownershipTest, placesOf, READ, WRITE } from "./places.ts";

/** A folder's mode may hide faults below it, so those are mended with it. */
export const allowFile: Handler<"file.allow"> = async ({ file }, patient, keep) => {
  const owner = ownerOf(patient.install);
  const place = placesOf(patient).find(({ path }) => path === file);
  if (!place || !ownershipTest(patient)(file))
    throw new Refusal(
      `${file} is not one of this install's own, and was left as it is.`,
      `${file} 不属于此安装，未作改动。`,
    );
  const kind = obstacleAt(place, owner)?.kind ?? "mode";
  if (kind !== "mode")
    throw new Refusal(
      `${file} is not closed by its owner's mode bits, and was left as it is.`,
      `${file} 无法访问的原因不在属主权限位，未作改动。`,
    );

  const done = new Set<string>();
  const next = (): Obstacle[] => {
    const isOwn = ownershipTest(patient);
    return placesOf(patient)
      .filter(({ path }) => isWithin(file, path) && !done.has(path))
      .flatMap((one) => obstacleAt(one, owner) ?? [])
      .filter((obstacle) => obstacle.kind === "mode" && isOwn(obstacle.path))
      .filter((obstacle) => obstacle.path === file || !mayBeMeant(obstacle, owner));
  };
  for (let closed = next(); closed.length > 0; closed = next()) {
    for (const obstacle of closed) {
      const real = realPath(obstacle.path);
      done.add(obstacle.path);
      keep.mode(real);
      chmodSync(real, (obstacle.stats.mode & 0o7777) | (bitsFor(patient, obstacle) << 6));
    }
  }
};

/** A file that its owner could not even read was not made read-only on purpose, unless the environment says so. */
export function bitsFor(patient: Patient, { path, needs, stats }: Obstacle): number {
  if (stats.isDirectory()) return needs;
  return isReadOnly(patient) && configFilesOf(patient).includes(path) ? READ : READ | WRITE;
}
