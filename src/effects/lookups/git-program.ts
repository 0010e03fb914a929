import type { LookOptions } from "./lookup.ts";
import { type Exit, runProgram } from "./program.ts";

export interface Git {
  /** Stays off the network, so a partial clone fetches nothing that it lacks. */
  local(...args: string[]): Promise<Exit>;
  /** Never asks for a password, a passphrase or a host key. */
  remote(...args: string[]): Promise<Exit>;
}

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};
/** Set if we were started by a hook of some other repository. */
const OTHER_REPOSITORY = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_COMMON_DIR: undefined };

export async function gitIn(cwd: string, { env: given, signal }: LookOptions): Promise<Git> {
  const env = { ...given, ...NO_PROMPTS, ...OTHER_REPOSITORY };
  const run = (args: string[], extra: NodeJS.ProcessEnv): Promise<Exit> =>
    runProgram("git", args, { cwd, env: { ...env, ...extra }, signal });
  const local: Git["local"] = (...args) => run(args, { GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1" });

  const ssh =
    given.GIT_SSH_COMMAND || (await local("config", "core.sshCommand")).stdout || (given.GIT_SSH ? "" : "ssh");
  // Other clients, such as plink, do not know the option.
  const batch = /^(?:\S*[/\\])?ssh(?:\.exe)?(?:\s|$)/.test(ssh) ? { GIT_SSH_COMMAND: `${ssh} -o BatchMode=yes` } : {};
  return { local, remote: (...args) => run(args, batch) };
}
