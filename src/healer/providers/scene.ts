import { attempt } from "../../openclaw/attempt.ts";
import { gatewayEnvironment } from "../../openclaw/environment.ts";
import type { Surroundings } from "../../openclaw/routing/provider.ts";
import { findService } from "../../openclaw/service/find.ts";
import { readSettings } from "../../openclaw/settings.ts";
import { environmentOf } from "../../system/process-facts.ts";
import { findGateway } from "../gateway/find.ts";
import type { Patient } from "../patient.ts";
import { readStored, type Stored } from "./stored.ts";

/**
 * Where the gateway's variables were learned. `process`: from the running gateway. `service`: from its service's
 * definition, to which the service manager may add. `shell`: it is not running, and would be started from here.
 * `guess`: it runs, with variables that cannot be read.
 */
type EnvSource = "process" | "service" | "shell" | "guess";

/** The world as the gateway sees it. */
export interface Scene extends Surroundings {
  patient: Patient;
  envSource: EnvSource;
  stored: Stored;
}

/** Nothing if the config cannot be read, which is another probe's finding, or if turns run on another machine. */
export async function sceneOf(patient: Patient): Promise<Scene | undefined> {
  const { config, install } = patient;
  const settings = config && attempt(() => readSettings(config));
  if (!settings) return undefined;
  const gateway = await findGateway(patient);
  if (gateway.state === "remote") return undefined;

  const ofProcess = "process" in gateway && gateway.process ? environmentOf(gateway.process.pid) : undefined;
  const ofService = ofProcess ? undefined : attempt(() => findService(install, patient.env)?.environment);
  const isStopped = gateway.state === "not_running" || gateway.state === "port_taken";
  const envSource = ofProcess ? "process" : ofService ? "service" : isStopped ? "shell" : "guess";
  const inherited = ofProcess ?? ofService ?? patient.env;
  const env = gatewayEnvironment(install, settings.env, inherited);
  const stored = readStored(install, settings);
  const logins = [
    ...Object.values(settings.auth?.profiles ?? {}),
    ...stored.logins.map(({ provider, login }) => ({ provider, mode: String(login.type) })),
  ];
  return { patient, install, settings, env, envSource, stored, logins };
}
