import { homedir } from "node:os";

/** The system's home folder for whoever has these variables. */
export function systemHome(env: NodeJS.ProcessEnv): string {
  return env.HOME?.trim() || env.USERPROFILE?.trim() || homedir();
}
