import { issuesOf } from "../healer/config/oracle.ts";
import { examine } from "../healer/patient.ts";
import { findTarget } from "../openclaw/install.ts";
import { startSpareInspector } from "../openclaw/schema/session.ts";

/** OpenClaw's validator takes longer to load than all of the healer, so it gets a head start. */
export function warmUp(profile: string | undefined): void {
  const patient = examine(findTarget(profile));
  const { config, openclaw, gatewayEnv } = patient;
  if (config) issuesOf(patient, config.data).catch(() => {});
  else if (openclaw) startSpareInspector({ ...patient, openclaw, env: gatewayEnv });
}
