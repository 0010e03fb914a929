import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { it as base, vi } from "vitest";
import { openLedger } from "../../dist/effects/ledger.js";
import { findOperation } from "../../dist/effects/resolve.js";
import { MAIN } from "./cli.ts";
import { onThisRunsDatabase } from "./postgres.ts";

export const WRITE = 'echo "$CLAWMEND_KEY" >> writes';
export const CHECK = 'grep -qsx "$CLAWMEND_KEY" writes || exit 3';

/** Starting Node is most of what these tests cost. */
const NODE_COMPILE_CACHE = join(import.meta.dirname, "../../node_modules/.cache/node");

export const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 20 });

function placeAt(home) {
  const read = (name) => (existsSync(join(home, name)) ? readFileSync(join(home, name), "utf8") : "");
  const cli = (args, { env, ...options } = {}) =>
    execa(process.execPath, [MAIN, ...args], {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, CLAWMEND_HOME: home, NODE_COMPILE_CACHE, ...env },
      extendEnv: false,
      reject: false,
      ...options,
    });
  async function inLedger(work) {
    await using ledger = await openLedger(home);
    return await work(ledger);
  }
  return {
    home,
    cli,
    read,
    inLedger,
    touch: (name, text = "") => writeFileSync(join(home, name), text),
    /** Runs a shell script under the key "k", unless the flags name another. */
    run: (script, flags = [], options = {}) => cli(["run", "--key", "k", ...flags, "--", "sh", "-c", script], options),
    writes: () => read("writes").split("\n").filter(Boolean),
    operation: (key = "k") => inLedger(({ store }) => findOperation(store, key)),
  };
}

/** Each test gets a home of its own, also when tests run concurrently. */
export const it = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async place({}, use) {
    const home = onThisRunsDatabase(mkdtempSync(join(tmpdir(), "clawmend 测试 ")));
    await use(placeAt(home));
    rmSync(home, { recursive: true, force: true });
  },
});
