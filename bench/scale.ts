// Whether the CPU time and memory of `clawmend serve` grow in step with a conversation and with a reply.
import { parseArgs } from "node:util";
import {
  cpuPerTurn,
  load,
  MACHINE,
  PROTOCOL_OPTION,
  printRow,
  startPipe,
  startProvider,
  startRelay,
  times,
  turnsOf,
} from "./cpu/servers.ts";

/** Size 1 is a 5 MB conversation, or a reply of 100,000 events. */
const conversation = (size, more) => ({ kilobytes: 5000 * size, repeats: false, content: "call", ...more });
const reply = (size, more) => ({ events: 100_000 * size, ...more });
const CASES = {
  "long-messages": (size) => conversation(size),
  "many-messages": (size) => conversation(size, { exchanges: 10_000 * size }),
  text: (size) => reply(size),
  reasoning: (size) => reply(size, { content: "reasoning" }),
  chinese: (size) => reply(size, { words: "chinese" }),
  brackets: (size) => reply(size, { words: "brackets" }),
  "tool-argument": (size) => reply(size, { content: "call" }),
};

const { values: options } = parseArgs({
  options: {
    protocol: PROTOCOL_OPTION,
    case: { type: "string", multiple: true, default: Object.keys(CASES) },
    size: { type: "string", multiple: true, default: ["0.1", "1"] },
  },
});
const sizes = options.size.map(Number);
const provider = await startProvider();

console.log(
  `CPU ms per turn, and the MB by which a new process's peak memory has grown. Size 1 is 5 MB, or 100,000 events.`,
);
console.log(`"growth" is the CPU per unit of size, against the row above: 1x is linear.\n${MACHINE}\n`);
printRow(["protocol", "case, size"], ["pipe", "live", "growth", "MB", "whole", "growth", "MB"]);
for (const protocol of options.protocol) {
  for (const name of options.case) {
    const servers = await Promise.all([
      startPipe(provider),
      startRelay(provider, "live"),
      startRelay(provider, "whole"),
    ]);
    const peaks = () => Promise.all(servers.map(async (server) => (await server.usage()).peakMb));
    await load(servers, turnsOf({ protocol, ...CASES[name](0.02) }), { rounds: 5, clients: 1 });
    const resting = await peaks();
    let last = null;
    for (const size of sizes) {
      const cpuMs = await cpuPerTurn(servers, turnsOf({ protocol, ...CASES[name](size) }), { rounds: 1, clients: 1 });
      const peak = await peaks();
      const perUnit = cpuMs.map((ms) => ms / size);
      const of = (at) => [cpuMs[at], last ? times(perUnit[at], last[at]) : "", (peak[at] - resting[at]).toFixed(0)];
      printRow([protocol, `${name}, ${size}`], [cpuMs[0], ...of(1), ...of(2)]);
      last = perUnit;
    }
    await Promise.all(servers.map((server) => server.stop()));
  }
}
await provider.stop();
