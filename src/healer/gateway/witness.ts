import { readProc } from "../../system/proc.ts";
import { environmentOf } from "../../system/process-facts.ts";
import { lineOf } from "../../system/processes.ts";

/** What only a watchdog can know, since it saw the gateway before it ended. It is never written down. */
export interface Witness {
  /** As `variablesOf` gave them. */
  variables?: NodeJS.ProcessEnv;
  /** A gateway that is found stopped was stopped after this heal was decided on. */
  keepsStop?: boolean;
}

const EXTERNAL = { OPENCLAW_SUPERVISOR_MODE: "external" };

/** What a running gateway's successor is to be given. One without a `pid` is out of our sight, as in a container. */
export function variablesOf(pid: number | undefined): NodeJS.ProcessEnv | undefined {
  if (pid === undefined) return EXTERNAL;
  const env = environmentOf(pid);
  return env && isSupervised(pid, env) ? { ...env, ...EXTERNAL } : env;
}

/** A terminal inherits these marks too, so the family must fit. After a re-exec there is a launcher in between. */
function isSupervised(pid: number, env: NodeJS.ProcessEnv): boolean {
  const [, parent, grandparent] = lineOf(pid);
  if ([pid, parent].includes(Number(env.SYSTEMD_EXEC_PID))) return true;
  const isSupervisor = (one?: number): boolean => /^(PM2 |supervisord)/.test(readProc(`${one}/comm`) ?? "");
  return (env.pm_id ?? env.SUPERVISOR_ENABLED) !== undefined && [parent, grandparent].some(isSupervisor);
}
