import { accessSync, type Stats, statSync } from "node:fs";
import { attempt } from "../../../openclaw/attempt.ts";
import { isRoot, type Owner } from "../owner.ts";
import { type Place, WRITE } from "./places.ts";

export interface Obstacle extends Place {
  /** `mode`: the owner's own bits. `locked`: they would do, but an ACL or a flag such as `chattr +i` refuses. */
  kind: "mode" | "foreign" | "read_only_mount" | "locked";
  stats: Stats;
}

/** What keeps the install's owner from using this place, if it exists. */
export function obstacleAt(place: Place, owner: Owner): Obstacle | undefined {
  const stats = attempt(() => statSync(place.path));
  if (!stats || !(stats.isFile() || stats.isDirectory())) return undefined;
  // A file where a folder should be is not a matter of permissions.
  const needs = stats.isDirectory() || !(place.needs & 1) ? place.needs : 0;
  const refusal = refusalOf(place.path, needs);
  const found = (kind: Obstacle["kind"]): Obstacle => ({ ...place, kind, stats });
  const grants = (shift: number): boolean => ((stats.mode >> shift) & needs) === needs;
  if (refusal === "EROFS") return found("read_only_mount");
  // Windows has no bit for entering a folder.
  if (process.platform === "win32") return refusal ? found(stats.mode & 0o200 ? "locked" : "mode") : undefined;
  if (stats.uid === owner.uid) return grants(6) ? refusal && found("locked") : found("mode");
  if (refusal) return found("foreign");
  // Root is refused nothing, so the bits decide. The owner may be in the file's group, or be named in its ACL.
  return isRoot() && owner.uid !== 0 && !grants(0) && !(grants(3) && (stats.gid !== 0 || owner.gid === 0))
    ? found("foreign")
    : undefined;
}

/** What can still be read, in a place that may be read-only on purpose, is only a warning. */
export function mayBeMeant(obstacle: Obstacle, owner: Owner): boolean {
  return obstacle.mayBeShared === true && !obstacleAt({ ...obstacle, needs: obstacle.needs & ~WRITE }, owner);
}

function refusalOf(path: string, needs: number): "EROFS" | "EACCES" | "EPERM" | undefined {
  try {
    accessSync(path, needs);
    return undefined;
  } catch (error) {
    return (["EROFS", "EACCES", "EPERM"] as const).find((code) => code === (error as NodeJS.ErrnoException).code);
  }
}
