import type { Install } from "../install.ts";
import type { ProviderSettings, Settings } from "../settings.ts";

export interface Login {
  provider: string;
  /** `api_key`, `oauth` or `token`. */
  mode: string;
}

/** All that a routing decision reads. */
export interface Surroundings {
  install: Install;
  settings: Settings;
  /** The gateway's environment. */
  env: NodeJS.ProcessEnv;
  logins: Login[];
}

export interface Provider extends Surroundings {
  /** Its key in the config. */
  id: string;
  /** The id as OpenClaw compares it. */
  name: string;
  /** Empty for a built-in provider that the config does not mention. */
  entry: ProviderSettings;
}

/** Thrown by any step of a decision. The message completes "It stays direct because …". */
export class StaysDirect extends Error {}
