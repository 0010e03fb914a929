import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Refusal } from "../../../system/refusal.ts";
import type { Handler } from "../../actions/handler.ts";
import { hasRoom } from "../disk/space.ts";
import { databaseAt, realPath } from "../layout.ts";
import { copiesOf, fits } from "./copies.ts";
import { bytesOf, copyDatabase } from "./read.ts";
import { replaceDatabase } from "./replace.ts";
import { identityOf, schemaOf } from "./schema.ts";
import { checkDatabase } from "./verdicts.ts";
import { newestVersion } from "./versions.ts";

/** As in OpenClaw's own backups: the leases' holders are gone, and the queued messages have been sent since. */
const STALE_TABLES = ["state_leases", "agent_database_leases", "delivery_queue_entries"];

export const restoreDatabase: Handler<"database.restore"> = async ({ file, snapshot }, patient, keep) => {
  const database = databaseAt(patient, file);
  if (bytesOf(file) > 0 && !(await checkDatabase(file)).damage)
    throw new Refusal(`${file} is sound, and was left as it is.`, `${file} 完好，未作改动。`);
  if (snapshot === undefined) return replaceDatabase(patient, database, keep);

  const copy = (await copiesOf(patient, database)).find((one) => one.file === snapshot);
  if (!copy)
    throw new Refusal(
      `${snapshot} is not a known copy of ${file}, or has been pruned. Nothing was changed.`,
      `${snapshot} 不是 ${file} 的已知副本，或已被清理。未做任何更改。`,
    );
  if (!hasRoom(dirname(realPath(file)), copy.bytes))
    throw new Refusal(
      `The disk has no room for ${snapshot}. Nothing was changed.`,
      `磁盘空间不足以容纳 ${snapshot}。未做任何更改。`,
    );
  await replaceDatabase(patient, database, keep, async (draft) => {
    await copyDatabase(snapshot, draft);
    using restored = new DatabaseSync(draft);
    if (!fits(identityOf(restored), database, newestVersion(patient, database))) {
      throw new Refusal(
        `${snapshot} is of another database, or of a newer OpenClaw. Nothing was changed.`,
        `${snapshot} 属于其他数据库或更新版本的 OpenClaw。未做任何更改。`,
      );
    }
    for (const { name } of schemaOf(restored)) if (STALE_TABLES.includes(name)) restored.exec(`DELETE FROM ${name}`);
  });
};
