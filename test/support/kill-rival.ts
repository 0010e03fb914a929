// A long-lived process that asks for whichever key the harness names, over and over, through the built library.
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { runOnce } from "../../dist/index.js";

const PATIENCE_MS = 20_000;
const isNaive = process.argv[2] === "naive";
const victimsGone = new Set();

async function race(options) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10 + Math.random() * 30)) {
    const wasGone = victimsGone.has(options.key);
    const { is, reason } = await runOnce(options);
    if (is === "refused" || is === "not_started") return reason;
    if (is === "confirmed") return undefined;
    if (is === "unknown" && isNaive) return retryBlindly(options);
    if (is === "unknown" && wasGone && !options.check) return undefined;
  }
  return "it was never settled";
}

/** What a scheduler does after a failure. */
function retryBlindly({ command: [program, ...args], key, cwd }) {
  spawnSync(program, args, { cwd, env: { ...process.env, CLAWMEND_KEY: key } });
}

process.on("message", async ({ gone, options }) => {
  if (gone) victimsGone.add(gone);
  else process.send({ key: options.key, problem: await race(options) });
});
