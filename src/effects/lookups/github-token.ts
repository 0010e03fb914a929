import { homedir } from "node:os";
import { isLoopback } from "../../config/addresses.ts";
import type { LookOptions } from "./lookup.ts";
import { runProgram } from "./program.ts";

/** The token that `gh` would use for this API, if it is meant for that host. */
export async function gitHubToken(api: URL, { env, signal }: LookOptions): Promise<string | undefined> {
  if (api.protocol !== "https:" && !isLoopback(api.hostname)) return undefined;
  const cloud = /^api\.(github\.com|[a-z\d-]+\.ghe\.com)$/.exec(api.host)?.[1];
  const host = cloud ?? api.host;
  const isNamed = host === (env.GH_HOST?.toLowerCase() || "github.com");
  const { GH_TOKEN, GITHUB_TOKEN, GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN, ...rest } = env;
  const variable = cloud ? GH_TOKEN || GITHUB_TOKEN : GH_ENTERPRISE_TOKEN || GITHUB_ENTERPRISE_TOKEN;
  if (variable && (isNamed || host === "github.com")) return variable;

  // `gh` would print those variables for any host at all.
  const options = { cwd: homedir(), env: rest, signal };
  const exit = await runProgram("gh", ["auth", "token", `--hostname=${host}`], options).catch(() => undefined);
  return (exit?.code === 0 && exit.stdout.trim()) || undefined;
}
