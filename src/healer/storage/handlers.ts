import { rebuildIndexes } from "./databases/rebuild.ts";
import { restoreDatabase } from "./databases/restore.ts";
import { trimLog } from "./disk/trim.ts";
import { allowFile } from "./permissions/allow.ts";

export const STORAGE_HANDLERS = {
  "file.allow": allowFile,
  "log.trim": trimLog,
  "memory.rebuild": rebuildIndexes,
  "database.restore": restoreDatabase,
};
