import { HOUR_MS } from "../../system/time.ts";
import type { Files } from "./files.ts";
import type { Treatment } from "./job.ts";
import { NOTICES } from "./notices.ts";
import { isSettled, nextPace, type Pace } from "./pacing.ts";

/** Logs grow and a disk fills without any event. */
const LOOK_AGAIN_MS = HOUR_MS;

export type Complaint = Pick<Treatment, "reason" | "symptom">;

/** What waits to be looked into. Of each kind only the latest is kept. */
export interface Complaints {
  add(kind: string, complaint: Complaint, dueAt: number): void;
  /** Returns whether an edit is waiting, and has been left alone for long enough. */
  followEdits(now: number): boolean;
  /** The files, as they are now, have been looked into. */
  forgetEdit(): void;
  noteRepairedEdit(now: number): void;
  /** The files may have been edited while nobody watched. */
  suspectEdit(now: number): void;
  /**
   * Nothing while someone is editing, since any heal would repair the half-written file too. While the gateway
   * `awaitsStart`, only an edit is due.
   */
  due(now: number, awaitsStart?: boolean): { complaint: Complaint; take(): void } | undefined;
}

export function createComplaints(files: Files): Complaints {
  const waiting = new Map<string, Complaint & { dueAt: number }>();
  const paces = new Map<string, Pace>();
  let repairedAt: number[] = [];
  let editedAt: number | undefined;
  /** A repair that is rolled back writes the file too, and must not set off the next. */
  let lookedInto: string | undefined;

  const hasSettled = (now: number): boolean =>
    editedAt !== undefined && isSettled({ at: editedAt, isOpenInEditor: files.isOpenInEditor() }, repairedAt, now);
  const forgetEdit = (): void => {
    editedAt = undefined;
    lookedInto = files.digest();
  };

  return {
    add: (kind, complaint, dueAt) => void waiting.set(kind, { ...complaint, dueAt }),
    followEdits(now) {
      if (files.haveChanged()) editedAt = now;
      if (hasSettled(now) && files.digest() === lookedInto) editedAt = undefined;
      return hasSettled(now);
    },
    forgetEdit,
    noteRepairedEdit(now) {
      lookedInto = undefined;
      repairedAt = [...repairedAt.slice(-9), now];
    },
    suspectEdit(now) {
      editedAt ??= now - files.ageMs();
    },
    due(now, awaitsStart) {
      if (editedAt !== undefined) {
        const complaint = { reason: awaitsStart ? "prepare" : "edit", symptom: "A config file has changed." } as const;
        return hasSettled(now) ? { complaint, take: forgetEdit } : undefined;
      }
      if (awaitsStart) return undefined;
      for (const [kind, { dueAt, ...complaint }] of waiting) {
        const pace = now >= dueAt && nextPace(paces.get(kind), now);
        if (!pace) continue;
        const take = (): void => {
          waiting.delete(kind);
          paces.set(kind, pace);
          waiting.set("hourly", { reason: "routine", symptom: NOTICES.serving[1], dueAt: now + LOOK_AGAIN_MS });
        };
        return { complaint, take };
      }
      return undefined;
    },
  };
}
