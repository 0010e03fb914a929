import { HEALTH_PATH } from "../../config/routes.ts";
import { readTextFile } from "../../config/text-file.ts";
import { attempt } from "../attempt.ts";
import type { FileChange } from "../config/write.ts";

/**
 * OpenClaw restores its own backup when the config has shrunk by half, or is broken. That would bring back what we
 * took out and drop the user's latest edit, so such a backup is replaced along with the config.
 */
export function ownBackupChanges(config: FileChange | undefined): FileChange[] {
  if (!config || config.after.length >= config.before.length) return [];
  const halved = Buffer.byteLength(config.after) * 2 <= Buffer.byteLength(config.before);
  return (
    [".bak", ".last-good"]
      .map((suffix) => config.file + suffix)
      // One that is damaged must not stand in the way of an uninstall.
      .flatMap((file) => attempt(() => ({ file, before: readTextFile(file), after: config.after })) ?? [])
      .filter(({ before, after }) => before !== after && (halved || before.includes(HEALTH_PATH)))
  );
}
