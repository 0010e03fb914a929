import { join } from "node:path";

/** Where the owner's own cases are, one in a file. */
export function folderOf(home: string): string {
  return join(home, "cases");
}
