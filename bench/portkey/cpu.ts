// CPU per turn of `clawmend serve` beside Portkey's gateway, which is installed here on the first run. Linux only.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { amountOf, CASES } from "../cpu/cases.ts";
import {
  cpuPerTurn,
  load,
  MACHINE,
  printRow,
  start,
  startProvider,
  startRelay,
  times,
  turnsOf,
} from "../cpu/servers.ts";

const GATEWAY = "node_modules/@portkey-ai/gateway/build/start-server.js";
/** Portkey does not serve Ollama's own protocol. */
const VENDORS = { chat: "openai", responses: "openai", messages: "anthropic" };

const { values: options } = parseArgs({
  options: {
    protocol: { type: "string", multiple: true, default: Object.keys(VENDORS) },
    case: {
      type: "string",
      multiple: true,
      default: ["paced", "burst", "one-chunk", "tool-call", "not-streamed", "small"],
    },
    turns: { type: "string", default: "400" },
    "warm-up": { type: "string", default: "2400" },
  },
});

if (!existsSync(join(import.meta.dirname, GATEWAY))) {
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit"], { cwd: import.meta.dirname, stdio: ["ignore", 2, 2] });
}
// The gateway listens on every address, so it runs where there is only loopback.
if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  const isolated = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv];
  const { status, error } = spawnSync("unshare", isolated, { stdio: "inherit" });
  if (error) throw error;
  process.exit(status ?? 1);
}

const provider = await startProvider();
const portkey = await start(`../portkey/${GATEWAY}`, ["--headless"]);
const relays = await Promise.all(["live", "whole"].map((deliver) => startRelay(provider, deliver)));
const rows = options.protocol.flatMap((protocol) => {
  const headers = {
    authorization: "Bearer none",
    "x-portkey-provider": VENDORS[protocol],
    "x-portkey-custom-host": `${provider.origin}/v1`,
    "x-portkey-forward-headers": "x-shape",
  };
  const servers = [{ ...portkey, headers, rewrites: true }, ...relays];
  return options.case.map((name) => ({ protocol, name, servers, turn: turnsOf({ protocol, ...CASES[name] }) }));
});

console.log(`CPU ms per turn, and how many times as much Portkey takes.\n${MACHINE}\n`);
printRow(["protocol", "case"], ["Portkey", "live", "ratio", "whole", "ratio"]);
for (const { name, servers, turn } of rows)
  await load(servers, turn, amountOf(CASES[name], options["warm-up"] / rows.length));
for (const { protocol, name, servers, turn } of rows) {
  const [theirs, live, whole] = await cpuPerTurn(servers, turn, amountOf(CASES[name], Number(options.turns)));
  printRow([protocol, name], [theirs, live, times(theirs, live), whole, times(theirs, whole)]);
}
await Promise.all([portkey, ...relays, provider].map((server) => server.stop()));
