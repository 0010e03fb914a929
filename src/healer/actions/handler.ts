import type { Patient } from "../patient.ts";
import type { Action, ActionOf } from "./action.ts";

/** Keeps what a repair is about to change, on the disk before it returns, for a rollback or `undo`. */
export interface Keeper {
  /** A file's content, or the fact that there is none. Call it before the file is written or made. */
  copy(file: string): void;
  /** A file's or folder's permissions. */
  mode(path: string): void;
  /** Renames a file, in its own folder. It needs no room. Returns the new name. */
  setAside(file: string): string;
  /** A copy of a database that may be in use, if any disk has room for one. */
  database(file: string): Promise<void>;
  /** A compressed copy of a log, or of its end, if any disk has room for one. */
  archive(file: string): Promise<void>;
}

/**
 * Carries out one kind of action. The action may come from an outside agent, so a handler checks that it stays within
 * this install and widens no access. It throws with the reason if it will not or cannot.
 */
export type Handler<Name extends Action["do"]> = (
  action: ActionOf<Name>,
  patient: Patient,
  keep: Keeper,
) => Promise<void>;
