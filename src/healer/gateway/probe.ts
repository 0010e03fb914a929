import type { Probe } from "../finding.ts";
import { gather, isAnswering } from "./evidence.ts";
import { findGateway } from "./find.ts";
import { livenessFindings } from "./liveness.ts";
import { ownPluginFindings, relayFindings } from "./own-parts.ts";
import { pluginFindings } from "./plugins.ts";
import { withRelayMove } from "./relay-port.ts";
import { servingFindings } from "./serving.ts";

/** A busy gateway answers within this. The restart waits much longer before it ends one. */
const PATIENCE_MS = 10_000;

export const probeGateway: Probe = async (patient) => {
  let gateway = await findGateway(patient);
  const isUnsure = gateway.state === "silent" && !gateway.isSuspended;
  if (isUnsure && !patient.isHurried) gateway = await findGateway(patient, PATIENCE_MS);
  if (gateway.state === "remote") return [];
  const evidence = gather(patient, gateway);
  const [liveness, relay] = await Promise.all([livenessFindings(evidence), relayFindings(evidence)]);
  // Without a config it cannot be told what is switched on.
  if (!patient.config) return liveness;
  const serving = isAnswering(gateway) ? servingFindings(evidence, gateway) : [];
  const movable = await Promise.all(relay.map((finding) => withRelayMove(patient, finding)));
  return [...pluginFindings(evidence), ...liveness, ...serving, ...ownPluginFindings(evidence), ...movable];
};
