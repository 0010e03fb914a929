import { formatDuration } from "../config/duration.ts";
import { findHome } from "../config/home.ts";
import { runDrill } from "../drill/drill.ts";
import { drillGateway } from "../drill/gateway.ts";
import type { DrillResult } from "../drill/result.ts";
import { recordDrill } from "../status/last-drill.ts";
import { type JsonOption, print } from "./print.ts";

export interface DrillOptions extends JsonOption {
  profile?: string;
  gateway: boolean;
}

export async function drill(options: DrillOptions): Promise<void> {
  const home = findHome();
  const say = options.json ? () => {} : console.log;
  say("Sending faults from a simulated provider through the real relay, with its silence limits shortened.");
  say("Then sending writes through the real ledger to a sandbox endpoint, which counts them.\n");
  const results = await recordDrill(home, async () => {
    const own = await runDrill(home, console.error);
    for (const result of own) say(lineOf(result));
    const gateway = options.gateway ? await drillGateway(home, options.profile) : undefined;
    say(
      gateway ? lineOf(gateway) : `\nNo gateway was checked${options.gateway ? ", since no OpenClaw is set up" : ""}.`,
    );
    return gateway ? [...own, gateway] : own;
  });

  const passed = results.every((result) => result.passed);
  const fired = results.filter((result) => result.passed).length;
  print(options, { passed, results }, () => ["", `${fired} of ${results.length} protections fired.`]);
  process.exitCode = passed ? 0 : 1;
}

function lineOf({ name, passed, fired, recoveryMs, writes, problem }: DrillResult): string {
  const count = writes === undefined ? "" : `${writes} write${writes === 1 ? "" : "s"}`;
  const figure = recoveryMs === undefined ? count : formatDuration(recoveryMs);
  return `${passed ? "ok  " : "FAIL"}  ${name.padEnd(29)}${figure.padStart(8)}  ${problem ?? fired.join(", ")}`;
}
