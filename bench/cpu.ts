// CPU per turn of `clawmend serve`, with every check on, beside a bare pipe in the same run.
import { parseArgs } from "node:util";
import { amountOf, CASES } from "./cpu/cases.ts";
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

const { values: options } = parseArgs({
  options: {
    protocol: PROTOCOL_OPTION,
    case: { type: "string", multiple: true, default: Object.keys(CASES) },
    turns: { type: "string", default: "2400" },
    "warm-up": { type: "string", default: "14000" },
    routed: { type: "boolean", default: false },
  },
});

const provider = await startProvider();
const relays = ["live", "whole"].map((deliver) => startRelay(provider, deliver, options.routed));
const servers = await Promise.all([startPipe(provider), ...relays]);
const rows = options.protocol.flatMap((protocol) =>
  options.case.map((name) => ({ protocol, name, turn: turnsOf({ protocol, ...CASES[name] }) })),
);

console.log(`CPU ms per turn. Unless the case says otherwise: a 60 KB request, 200 events in one write.\n${MACHINE}\n`);
printRow(["protocol", "case"], ["pipe", "live", "ratio", "whole", "ratio"]);
// The compiler's threads count as CPU, so it gets to see every kind of turn first.
for (const { name, turn } of rows) await load(servers, turn, amountOf(CASES[name], options["warm-up"] / rows.length));
for (const { protocol, name, turn } of rows) {
  const [pipe, live, whole] = await cpuPerTurn(servers, turn, amountOf(CASES[name], Number(options.turns)));
  printRow([protocol, name], [pipe, live, times(live, pipe), whole, times(whole, pipe)]);
}
await Promise.all([...servers, provider].map((server) => server.stop()));
