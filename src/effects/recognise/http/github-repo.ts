import { findRepository } from "../programs/git-repository.ts";
import type { SimpleCommand } from "../simple-command.ts";

export interface Repo {
  host: string;
  /** `owner/name`. */
  name: string;
}

/** The order in which gh prefers remotes, unless `gh repo set-default` has chosen one. */
const PREFERRED_REMOTES = ["upstream", "github", "origin"];

export function defaultHost(command: SimpleCommand): string {
  return command.variable("GH_HOST") || "github.com";
}

/** The repository that gh acts on. One that cannot be found is named by its folder. */
export function repoOf(command: SimpleCommand, given?: string): Repo {
  const host = defaultHost(command);
  const named = given || command.variable("GH_REPO");
  if (named) return parseRepo(named, host) ?? { host, name: named };
  return remoteRepo(command.cwd, host) ?? { host, name: `{repository in ${command.cwd ?? "."}}` };
}

export function apiOf(spelledHost: string): string {
  const host = spelledHost.toLowerCase();
  if (host === "github.localhost") return `http://api.${host}`;
  if (host === "github.com" || host.endsWith(".github.com")) return "https://api.github.com";
  return host.endsWith(".ghe.com") ? `https://api.${host}` : `https://${host}/api/v3`;
}

/** From `owner/name`, `host/owner/name`, a web URL or a git remote. */
function parseRepo(text: string, host: string): Repo | undefined {
  const isUrl = /^\w+:\/\/|^[\w.-]+@/.test(text);
  const bare = text.replace(/^\w+:\/\//, "").replace(/^[^/]*@/, "");
  const parts = (text.includes("://") || !isUrl ? bare : bare.replace(":", "/")).split("/").filter(Boolean);
  const [place = host, owner, name] = isUrl || parts.length > 2 ? parts : [undefined, ...parts];
  if (!owner || !name) return undefined;
  const overSsh = isUrl && !text.startsWith("http");
  // An SSH host may be an alias such as `github.com-work`, and its port is not the API's.
  const webHost = overSsh ? (/^github(\.com)?([-_]|$)|^[^.]*$/.test(place) ? host : place.replace(/:\d+$/, "")) : place;
  return { host: webHost, name: `${owner}/${name.replace(/\.git$/, "")}` };
}

function remoteRepo(cwd: string | undefined, host: string): Repo | undefined {
  const repository = cwd === undefined ? undefined : findRepository(cwd);
  const remotes = PREFERRED_REMOTES.flatMap((name) => {
    const url = repository?.setting(`remote.${name}.url`) ?? "";
    const repo = url.includes(":") ? parseRepo(url, host) : undefined;
    const resolved = repository?.setting(`remote.${name}.gh-resolved`);
    return repo ? [{ ...repo, ...(resolved?.includes("/") && { name: resolved }), resolved }] : [];
  });
  return remotes.find(({ resolved }) => resolved) ?? remotes.find((remote) => remote.host === host) ?? remotes[0];
}
