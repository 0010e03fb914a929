// The time that `clawmend serve` adds before the first text, beside a direct request and a bare pipe in the same run.
import { parseArgs } from "node:util";
import { MACHINE, PROTOCOL_OPTION, printRow, startPipe, startProvider, startRelay, turnsOf } from "./cpu/servers.ts";
import { prose } from "./cpu/workload.ts";

const { values: options } = parseArgs({
  options: {
    protocol: PROTOCOL_OPTION,
    turns: { type: "string", default: "100" },
    routed: { type: "boolean", default: false },
  },
});
const REQUESTS = {
  "1 KB": { kilobytes: 1, exchanges: 0 },
  "60 KB": {},
  "600 KB": { kilobytes: 600, exchanges: 80 },
  "600 KB, nothing repeats": { kilobytes: 600, exchanges: 80, repeats: false },
};
const WARM_UP = 20;
const FIRST_TEXT = JSON.stringify(prose(5, 7));

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const provider = await startProvider();
const servers = [provider, await startPipe(provider), await startRelay(provider, "live", options.routed)];

console.log(`Median ms to the first text, one turn at a time.\n${MACHINE}\n`);
printRow(["protocol", "request"], ["direct", "pipe adds", "we add"]);
for (const protocol of options.protocol) {
  for (const [name, request] of Object.entries(REQUESTS)) {
    const turn = turnsOf({ protocol, pace: "paced", events: 3, ...request }, FIRST_TEXT);
    const samples = servers.map(() => []);
    for (let done = 0; done < WARM_UP + Number(options.turns); done++) {
      for (const [at, server] of servers.entries()) samples[at].push(await turn(server));
    }
    const [direct, pipe, relay] = samples.map((each) => median(each.slice(WARM_UP)));
    printRow([protocol, name], [direct, pipe - direct, relay - direct]);
  }
}
await Promise.all(servers.map((server) => server.stop()));
