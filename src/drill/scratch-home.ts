import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { keepPrivate } from "../store/location.ts";

/** An empty home, which is removed with `parts`. */
export function scratchHome(parts: AsyncDisposableStack): string {
  const home = mkdtempSync(join(tmpdir(), "clawmend-drill-"));
  parts.defer(() => rmSync(home, { recursive: true, force: true }));
  keepPrivate(home);
  return home;
}
