import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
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
  const sections = gitConfigAbove(cwd).split(/^[ \t]*\[/m);
  const remotes = sections.flatMap((section) => {
    const name = /^remote "([^"]+)"/.exec(section)?.[1];
    const setting = (key: string) => new RegExp(`^[ \\t]*${key}[ \\t]*=[ \\t]*(\\S+)`, "m").exec(section)?.[1];
    const url = name && setting("url");
    const repo = url && /[@:]/.test(url) ? parseRepo(url, host) : undefined;
    if (!name || !repo) return [];
    const resolved = setting("gh-resolved");
    const rank = resolved ? -1 : [...PREFERRED_REMOTES, name].indexOf(name);
    return [
      {
        rank: repo.host === host ? rank : rank + 10,
        repo: resolved?.includes("/") ? { ...repo, name: resolved } : repo,
      },
    ];
  });
  return remotes.sort((a, b) => a.rank - b.rank)[0]?.repo;
}

function gitConfigAbove(folder: string | undefined): string {
  if (folder === undefined) return "";
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return dirname(folder) === folder ? "" : gitConfigAbove(dirname(folder));
  try {
    const read = (file: string) => readFileSync(file, "utf8").trim();
    // In a worktree or a submodule, `.git` is a file that points to the real folder.
    const own = statSync(dotGit).isFile() ? resolve(folder, read(dotGit).replace("gitdir: ", "")) : dotGit;
    const common = existsSync(join(own, "commondir")) ? resolve(own, read(join(own, "commondir"))) : own;
    return read(join(common, "config"));
  } catch {
    return "";
  }
}
