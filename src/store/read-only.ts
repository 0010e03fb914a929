import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";

const BUSY_MS = 2000;

/** `readOnly` alone would still create and write the two files beside a database in WAL mode. */
export function openReadOnly(file: string): DatabaseSync {
  const url = pathToFileURL(file);
  // With no log beside it, nothing is writing to it and all of its data is in the one file.
  if (!existsSync(`${file}-wal`) && !existsSync(`${file}-journal`)) url.search = "immutable=1";
  else if (existsSync(`${file}-shm`)) url.search = "readonly_shm=1";
  return new DatabaseSync(url, { readOnly: true, timeout: BUSY_MS });
}
