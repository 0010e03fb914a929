import { readRoutes } from "../../config/routes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { leavesOf } from "../../openclaw/config/path.ts";
import { parseRouteUrl } from "../../openclaw/route-url.ts";
import { probeRelay } from "../../openclaw/status/relay.ts";
import { asString } from "../../protocols/json.ts";
import { freePortNear, portOwner } from "../../system/ports.ts";
import { isReadOnly } from "../config/chart.ts";
import type { Finding } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { addressOf } from "./address.ts";

const MAY_BE_BUSY = {
  en: "What holds the port may be the relay itself, and only busy.",
  zh: "占用该端口的可能就是中继本身，只是暂时繁忙。",
};

/** The port that the config's routes use, if this home has a record of each. A relay of its own could serve no other. */
export function ownRoutes({ home, config }: Patient): { port: number; ids: string[] } | undefined {
  const used = leavesOf(config?.data.models).flatMap(({ value }) => parseRouteUrl(asString(value)) ?? []);
  const known = (attempt(() => readRoutes(home)) ?? []).map(({ id }) => id);
  const ids = used.map(({ id }) => id);
  return used[0] && ids.every((id) => known.includes(id)) ? { port: used[0].port, ids } : undefined;
}

/** Only OpenClaw's config knows the relay's port, so moving it needs no asking. */
export async function withRelayMove(patient: Patient, finding: Finding): Promise<Finding> {
  const own =
    finding.case === "clawmend-relay-down" && !finding.isWarning && !isReadOnly(patient) && ownRoutes(patient);
  if (!own) return finding;
  const relay = await probeRelay(own.port);
  const isAnotherHomes = relay.state === "running" && !own.ids.every((id) => relay.routes.includes(id));
  const port =
    (relay.state === "port_taken" || isAnotherHomes) && (await freePortNear(own.port, addressOf(patient).port));
  if (!port) return finding;
  const isDoubtful = "isSilent" in relay && /^node/.test((await portOwner(own.port))?.name ?? "");
  const summary = { en: `Move the relay to port ${port}`, zh: `将中继改到端口 ${port}` };
  const needsOwner = isDoubtful ? MAY_BE_BUSY : undefined;
  return { ...finding, fixes: [{ summary, actions: [{ do: "relay.move", port }], needsOwner }] };
}
