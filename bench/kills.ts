// SIGKILLs `clawmend run` at every step while two other processes race for its key. Arguments: [kills] [seed].
import { runKills } from "../test/support/kill-harness.ts";

const [kills = 1000, seed = 1] = process.argv.slice(2).map(Number);
const startedAt = performance.now();
const { counts, keys, confirmed, triedAgain, inReview, violations } = await runKills({ kills, seed });
const killed = Object.values(counts).reduce((sum, count) => sum + count);
const seconds = Math.round((performance.now() - startedAt) / 1000);

for (const [step, count] of Object.entries(counts)) console.log(`${String(count).padStart(5)}  ${step}`);
console.log(`${String(killed).padStart(5)}  kills in ${seconds} s, seed ${seed}`);
console.log(`${keys} keys: ${confirmed} confirmed (${triedAgain} on a second try), ${inReview} in review`);
console.log([`${violations.length} violations`, ...violations].join("\n"));
process.exitCode = violations.length === 0 && killed === kills ? 0 : 1;
