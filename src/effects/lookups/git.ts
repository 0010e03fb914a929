import { isObjectId } from "../recognise/programs/git-repository.ts";
import { type Git, gitIn } from "./git-program.ts";
import type { Finding, GitLookup, LookOptions, Sought } from "./lookup.ts";
import { describeExit } from "./program.ts";

const UNNAMED = "clawmend-look-up";

export async function lookInGit(lookup: GitLookup, sought: Sought, options: LookOptions): Promise<Finding> {
  const { cwd, remote, ref, source } = lookup;
  if (!/^refs\/[^\s*?[\\^~:]+$/.test(ref) || [remote, source].some((word) => /^(?:-|$)/.test(word))) {
    throw new Error("the push does not name one remote, source and ref");
  }
  const git = await gitIn(cwd, options);
  const pushed = isObjectId(source) ? source : await resolve(git, source);
  if (!pushed) throw new Error(`${source} is no longer in the repository`);

  const findings: Finding[] = [];
  for (const place of await placesPushedTo(git, remote)) findings.push(await lookAt(git, place, ref, pushed));
  const [first] = findings;
  if (!first || findings.some(({ is }) => is !== first.is)) throw new Error("the remote's push URLs disagree");
  // `git commit && git push` that was cut during the commit also leaves both sides equal.
  if (first.is === "present" && pushed !== source && (await wasThereBefore(git, lookup, pushed, sought))) {
    return { is: "unsure", reason: `${ref} was at this commit before the attempt, which may not have made its own` };
  }
  return first;
}

async function wasThereBefore(git: Git, { remote, ref }: GitLookup, pushed: string, sought: Sought): Promise<boolean> {
  const tracking = `refs/remotes/${remote}/${ref.replace("refs/heads/", "")}`;
  if ((await resolve(git, tracking)) !== pushed) return false;
  const { stdout } = await git.local("log", "--walk-reflogs", "-1", "--date=unix", "--format=%gd", tracking, "--");
  // A clone leaves no entry.
  return Number(/@\{(\d+)\}$/.exec(stdout)?.[1] ?? 0) < Math.floor(sought.attemptedAt / 1000);
}

/** A remote may push to several URLs, and fetch from yet another, such as a mirror that lags. */
async function placesPushedTo(git: Git, remote: string): Promise<string[]> {
  // Only for a remote with a name does git show what `pushInsteadOf` makes of its URL.
  const lines = (await git.local("-c", `remote.${UNNAMED}.url=${remote}`, "remote", "--verbose")).stdout.split("\n");
  const urlsOf = (name: string): string[] =>
    lines
      .filter((line) => line.startsWith(`${name}\t`) && line.endsWith(" (push)"))
      .map((line) => line.slice(name.length + 1, -" (push)".length));
  const urls = [urlsOf(remote), urlsOf(UNNAMED)].find(({ length }) => length > 0);
  if (!urls) throw new Error("the folder of the push is no longer a git repository");

  const leadsTo = async (place: string): Promise<string> =>
    (await git.local("ls-remote", "--get-url", "--", place)).stdout;
  // The name brings the remote's own settings with it, such as its proxy.
  if (urls.length === 1 && (await leadsTo(remote)) === urls[0]) return [remote];
  for (const url of urls) {
    if ((await leadsTo(url)) !== url) throw new Error("git's `insteadOf` sends reads of the push URL elsewhere");
  }
  return urls;
}

async function lookAt(git: Git, place: string, ref: string, pushed: string): Promise<Finding> {
  const listing = await git.remote("ls-remote", "--", place, ref, `${ref}^{}`);
  if (listing.code !== 0) throw new Error(describeExit("git ls-remote", listing));
  // The patterns also match the tails of other refs.
  const idOf = (name: string): string | undefined =>
    listing.stdout
      .split("\n")
      .find((line) => line.endsWith(`\t${name}`))
      ?.split("\t")[0];
  const tip = idOf(ref);
  if (!tip) return { is: "absent" };
  const present: Finding = { is: "present", receipt: `${ref} at ${tip}` };
  if (tip === pushed || idOf(`${ref}^{}`) === pushed) return present;
  if (ref.startsWith("refs/tags/")) return { is: "unsure", reason: `${ref} is there, but is another tag` };

  const [theirs, ours] = [await resolve(git, `${tip}^{commit}`), await resolve(git, `${pushed}^{commit}`)];
  if (!theirs || !ours) return { is: "unsure", reason: `${ref} is at ${tip}, and comparing it would need a fetch` };
  if ((await git.local("merge-base", "--is-ancestor", ours, theirs)).code === 0) return present;
  if ((await git.local("merge-base", "--is-ancestor", theirs, ours)).code === 0) return { is: "absent" };
  return { is: "unsure", reason: `${ref} is at ${tip}, on another line of history` };
}

async function resolve(git: Git, revision: string): Promise<string | undefined> {
  const { stdout } = await git.local("rev-parse", "--verify", "--quiet", revision);
  return isObjectId(stdout) ? stdout : undefined;
}
