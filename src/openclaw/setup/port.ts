import { readRoutes } from "../../config/routes.ts";
import { probeRelay } from "../status/relay.ts";

/** OpenClaw would send its keys to whatever listens on the port. */
export async function assertPortIsOurs(port: number, home: string): Promise<void> {
  const relay = await probeRelay(port);
  const known = readRoutes(home).map(({ id }) => id);
  const isAnotherHome = relay.state === "running" && relay.routes.toSorted().join() !== known.toSorted().join();
  if (relay.state !== "port_taken" && !isAnotherHome) return;
  throw new Error(
    `Port ${port} is taken by ${isAnotherHome ? "a relay with another CLAWMEND_HOME" : "another program"}. Nothing was changed. ` +
      "Choose a free port with: clawmend config set relay.port NUMBER",
  );
}
