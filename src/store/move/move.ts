import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { loadHostKey } from "../../config/host-key.ts";
import { UsageError } from "../../config/usage-error.ts";
import { countNewEvents } from "../../journal/statistics/totals.ts";
import { CommitInDoubt, cannotOpen } from "../errors.ts";
import { recordBeat } from "../hosts.ts";
import { type Database, rememberDatabase, rememberedDatabase, storePath, urlPath } from "../location.ts";
import { migrate } from "../migrations.ts";
import { wrongDatabase } from "../one-ledger.ts";
import { connect, PATIENT } from "../postgres/connect.ts";
import { prepareDatabase } from "../postgres/prepare.ts";
import { connectToFile } from "../sqlite.ts";
import type { Store } from "../store.ts";
import { commitSoFar, inTransaction } from "../transaction.ts";
import { nowOf } from "../vantage.ts";
import { type Copied, copyRows } from "./copy.ts";
import { hasArrived, lowerFence, noteMove, raiseFence, readFence } from "./fence.ts";
import { RULES } from "./rules.ts";

const TABLES = Object.keys(RULES);

export type Moved = { outcome: "no_file" | "already_moved" } | ({ outcome: "moved" } & Copied);

/**
 * Two stores cannot commit as one, so the order matters. The rows are copied while both are locked, and an interruption
 * then changes nothing. Next the file is closed to writers, and last the database commits. Between those two the home
 * has no store that it may write to, never two, and the move is finished by making it again.
 */
export async function moveStore(home: string, database: Database): Promise<Moved> {
  await using shared = connect(database, loadHostKey(home).hostId, PATIENT);
  await prepareDatabase(shared, database).catch((error) => {
    throw cannotOpen(database.name, error);
  });
  if (!existsSync(storePath(home))) {
    rememberDatabase(home, database.url);
    return { outcome: "no_file" };
  }
  await using file = await connectToFile(home, { durable: true, busyMs: PATIENT.lockMs });
  if (!(await readFence(file))) await migrate(file);

  const before = rememberedDatabase(home);
  let hasFenced = false;
  try {
    return await inTransaction(file, async (file) => {
      const earlier = await readFence(file);
      if (!earlier) await countNewEvents(file);
      return await inTransaction(shared, async (shared): Promise<Moved> => {
        if (earlier && (await hasArrived(shared, earlier))) {
          rememberDatabase(home, database.url);
          return { outcome: "already_moved" };
        }
        // What the home has done since is not in the file.
        if (earlier && earlier.database !== database.name) throw new UsageError(wrongDatabase(home, earlier, database));
        const move = earlier ?? { id: randomUUID(), database: database.name, at: nowOf(shared) };
        const copied = await copyRows(file, shared);
        await noteMove(shared, move);
        await recordBeat(shared, nowOf(shared));
        if (!earlier) {
          await raiseFence(file, TABLES, move);
          await commitSoFar(file);
          hasFenced = true;
        }
        rememberDatabase(home, database.url);
        return { outcome: "moved", ...copied };
      });
    });
  } catch (error) {
    if (error instanceof CommitInDoubt) throw new Error(`${error.message}. Run \`clawmend store move\` again.`);
    if (hasFenced) await takeBack(home, file, shared, before);
    throw error;
  }
}

/** The database has refused to commit, so the home goes on as it was, unless another move has finished meanwhile. */
function takeBack(home: string, file: Store, shared: Store, before: Database | undefined): Promise<void> {
  return inTransaction(file, async (file) => {
    const move = await readFence(file);
    if (!move || (await hasArrived(shared, move))) return;
    await lowerFence(file, TABLES);
    if (before) rememberDatabase(home, before.url);
    else rmSync(urlPath(home), { force: true });
  });
}
