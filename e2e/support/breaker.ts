// OpenClaw's crash-loop breaker: after three unclean boots in five minutes it starts no channel, and says "ready".
import { join } from "node:path";
import { recentBoots } from "../../dist/healer/gateway/history.js";
import { sql } from "../../test/support/sqlite-damage.ts";
import { until } from "./openclaw.ts";

/** Each is killed as soon as OpenClaw has noted it, which is early in a boot. */
export async function bootUncleanlyThrice(install) {
  const boots = () => recentBoots({ stateDir: join(install.home, ".openclaw") }).length;
  for (let round = 0; round < 3; round++) {
    const before = boots();
    install.spawnGateway();
    await until(() => boots() > before);
    await install.stopGateway("SIGKILL");
  }
}

/** Simulates the five minutes that a restart would wait for. */
export function ageBoots(install) {
  sql(
    join(install.home, ".openclaw/state/openclaw.sqlite"),
    "PRAGMA busy_timeout = 30000; UPDATE gateway_boot_lifecycle SET started_at_ms = started_at_ms - 300000",
  );
}
