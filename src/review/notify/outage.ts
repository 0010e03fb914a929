import { statfsSync } from "node:fs";
import { localeLanguage } from "../../journal/language.ts";
import type { Store } from "../../store/store.ts";
import { inTransaction, LOCK_PATIENCE_MS } from "../../store/transaction.ts";
import { isShared } from "../../store/vantage.ts";
import { tryLock } from "../../system/file-lock.ts";
import { type NewAlert, raiseAlert, readAlerts } from "./alerts.ts";
import { notifyPath } from "./files.ts";
import type { Notifying } from "./keep-notifying.ts";
import { withStore } from "./with-store.ts";

const PROBE_EVERY_MS = 5000;
/** A restart of the database is no news. */
const TELL_AFTER_MS = 10_000;
/** About what SQLite logs for one guarded write. */
const LEAST_FREE_BYTES = 64 * 1024;

export interface OutageWatch extends Disposable {
  look(): Promise<undefined>;
}

/** Raises one alert when the database has stopped taking writes, and one when it is back. One process a home does. */
export function watchForOutage({ home, store, config }: Notifying): OutageWatch {
  let lock: Disposable | undefined;
  let isTold: boolean | undefined;
  let probedAt = -Infinity;
  let failingSince: number | undefined;

  function tell(alert: Omit<NewAlert, "language">): void {
    const { language } = config().healer;
    raiseAlert(home, { ...alert, language: language === "auto" ? localeLanguage() : language });
    isTold = alert.kind === "database_down";
  }

  return {
    async look() {
      if (failingSince === undefined && performance.now() - probedAt < PROBE_EVERY_MS) return;
      probedAt = performance.now();
      lock ??= tryLock(notifyPath(home, "outage.lock"));
      if (!lock) return;
      isTold ??= readAlerts(home).findLast(({ kind }) => kind.startsWith("database"))?.kind === "database_down";
      try {
        await withStore(store, (db) => tryWriting(db, home));
        failingSince = undefined;
        if (isTold) tell({ kind: "database_back" });
      } catch (error) {
        failingSince ??= probedAt;
        const { message } = error as Error;
        if (isTold || performance.now() - failingSince < TELL_AFTER_MS) return;
        tell({ kind: "database_down", details: [{ en: message, zh: message }] });
      }
    },
    [Symbol.dispose]: () => lock?.[Symbol.dispose](),
  };
}

/** A read would miss a database that is locked or read-only. This write changes nothing, so it needs no room. */
function tryWriting(store: Store, home: string): Promise<unknown> {
  if (!isShared(store) && isFull(home)) throw new Error(`the disk that holds ${home} is full`);
  const update = (db: Store) => db.updateTable("notice_channels").set({ gap_ms: 0 }).where("id", "=", "").execute();
  return inTransaction(store, update, LOCK_PATIENCE_MS);
}

function isFull(folder: string): boolean {
  const { blocks, bsize, bavail, bfree } = statfsSync(folder);
  // Root may use the reserved blocks, and some network file systems report no size at all.
  return blocks > 0 && (process.getuid?.() === 0 ? bfree : bavail) * bsize < LEAST_FREE_BYTES;
}
