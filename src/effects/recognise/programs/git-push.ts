import type { Write } from "../../write.ts";
import { pathIn } from "../shell/files.ts";
import type { ShellCommand } from "../shell/place.ts";
import { wordSet } from "../word-list.ts";
import { commandWrite } from "./command-write.ts";
import { findRepository, isObjectId, type Repository } from "./git-repository.ts";
import { flagValue, isRehearsal, type Options, readOptions } from "./options.ts";

const VALUED = wordSet("C c git-dir work-tree namespace o push-option repo receive-pack exec");
const MOST_REFS = 50;
const HEADS = "refs/heads/";
const TAGS = "refs/tags/";

/** One ref that a push updates. */
interface Update {
  /** Empty for a deletion. */
  source: string;
  ref: string;
  forced: boolean;
}

/** Where a push runs, as far as that can be told. */
interface Checkout {
  cwd: string | undefined;
  repository: Repository | undefined;
  root: string;
  head: string | undefined;
}

function readGitOptions({ args }: ShellCommand): Options {
  return readOptions(args, (name) => !VALUED.has(name));
}

export function gitWrites(command: ShellCommand): Write[] {
  if (!command.args.some(({ text }) => text === "push")) return [];
  const options = readGitOptions(command);
  const [verb, named, ...refspecs] = options.operands;
  const has = (letter: string, ...names: string[]) =>
    [...options.flags.keys()].some(
      (flag) => names.includes(flag) || (/^[fudnqv]+$/.test(flag) && flag.includes(letter)),
    );
  if (verb !== "push" || isRehearsal({ ...options, operands: [] }) || has("n")) return [];

  const earlier = command.earlier().filter(({ program }) => program === "git");
  const checkout = checkoutOf(command, options, earlier);
  const { cwd, repository, head } = checkout;
  const { remote, where } = remoteOf(checkout, named ?? flagValue(options, "repo"));
  const specs = specsOf(checkout, options, refspecs);
  const madeTags = earlier
    .map(readGitOptions)
    .flatMap(({ operands }) => (operands[0] === "tag" ? operands.slice(1) : []));
  const isForced = has("f", "force", "force-with-lease", "mirror");

  return specs.slice(0, MOST_REFS).map((spec) => {
    const { source, ref, forced } = readRefspec(has("d", "delete") ? `:${spec}` : spec, (name) =>
      fullName(name, head, repository, madeTags),
    );
    const isPattern = ref.includes("*");
    const isSettled = !command.followsOtherWork && !command.repeats && command.args.every(({ known }) => known);
    const id = isObjectId(source) ? source : isSettled && source ? repository?.idOf(source) : undefined;
    const canLookUp =
      cwd !== undefined && source !== "" && !isPattern && ref !== "HEAD" && command.args.every(({ known }) => known);
    // Git itself makes it harmless to push the same objects again, unless force lets that undo another's push.
    const own = forced || isForced ? undefined : (id ?? (isSettled && isPattern ? ref : undefined));
    return commandWrite(command, {
      intent: "git.push",
      target: `${where} ${ref}`,
      payload: source === "" ? "delete" : (id ?? ""),
      replaceable: true,
      ...(id === undefined && source !== "" && { dependsOnLocalState: true }),
      ...(own !== undefined && { key: { own, lifetimeMs: Number.MAX_SAFE_INTEGER } }),
      ...(canLookUp && { lookup: { kind: "git", cwd, remote: withoutCredential(remote), ref, source: id ?? source } }),
      signs: {
        reader: "git",
        ref: ref === "HEAD" ? undefined : ref,
        commit: id,
        isOnlyRef: specs.length === 1 && !isPattern,
        quiet: has("q", "quiet"),
      },
    });
  });
}

function checkoutOf(command: ShellCommand, options: Options, earlier: readonly ShellCommand[]): Checkout {
  const folder = (options.flags.get("C") ?? []).reduce(pathIn, ".");
  const isElsewhere = options.flags.has("git-dir") || command.variable("GIT_DIR") !== undefined;
  const cwd = command.cwd === undefined || isElsewhere ? undefined : pathIn(command.cwd, folder);
  const repository = cwd === undefined ? undefined : findRepository(cwd);
  const root = repository?.root ?? command.locate(folder);
  return { cwd, repository, root, head: branchAfter(earlier, repository?.head) };
}

/** `where` names the remote in a write's target. */
function remoteOf(checkout: Checkout, named: string | undefined): { remote: string; where: string } {
  const { repository, root } = checkout;
  const remote =
    named ??
    branchSetting(checkout, "pushremote") ??
    repository?.setting("remote.pushdefault") ??
    branchSetting(checkout, "remote") ??
    "origin";
  const url =
    repository?.setting(`remote.${remote}.pushurl`) ??
    repository?.setting(`remote.${remote}.url`) ??
    (/[:/]/.test(remote) ? remote : undefined);
  return { remote, where: url === undefined ? `${root} ${remote}` : nameOfRemote(url, root) };
}

function specsOf(checkout: Checkout, { flags }: Options, given: readonly string[]): string[] {
  const specs = given.flatMap((spec, at) => (spec === "tag" ? [] : [given[at - 1] === "tag" ? TAGS + spec : spec]));
  if (flags.has("tags")) specs.push(`${TAGS}*`);
  if (["all", "branches", "mirror"].some((flag) => flags.has(flag))) specs.push(`${HEADS}*`);
  if (specs.length > 0) return specs;
  const goesUpstream = checkout.repository?.setting("push.default") === "upstream";
  return [goesUpstream ? `HEAD:${branchSetting(checkout, "merge") ?? "HEAD"}` : "HEAD"];
}

function branchSetting({ repository, head }: Checkout, key: string): string | undefined {
  return repository?.setting(`branch.${head?.slice(HEADS.length)}.${key}`);
}

function readRefspec(spec: string, full: (name: string) => string): Update {
  const forced = spec.startsWith("+");
  const [from = "", to] = spec.slice(forced ? 1 : 0).split(":");
  const source = from === "" || /[~^]/.test(from) || isObjectId(from) ? from : full(from);
  if (to === undefined) return { source, ref: source, forced };
  const isNamedInFull = to.startsWith("refs/") || to === "HEAD" || source === "";
  return { source, ref: isNamedInFull ? full(to) : (source.startsWith(TAGS) ? TAGS : HEADS) + to, forced };
}

function fullName(
  name: string,
  head: string | undefined,
  repository: Repository | undefined,
  madeTags: string[],
): string {
  if (/^(HEAD|@|\$\(git (branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)\))$/.test(name))
    return head ?? "HEAD";
  if (name.startsWith("refs/")) return name;
  if (repository?.idOf(HEADS + name)) return HEADS + name;
  if (repository?.idOf(`refs/remotes/${name}`)) return `refs/remotes/${name}`;
  const isTag = madeTags.includes(name) || repository?.idOf(TAGS + name) || /^v\d+\.\d/.test(name);
  return (isTag ? TAGS : HEADS) + name;
}

/** The branch that is checked out once the call's earlier commands have run. */
function branchAfter(earlier: readonly ShellCommand[], head: string | undefined): string | undefined {
  return earlier.reduce((current, { args }) => {
    const words = args.map(({ text }) => text);
    const verb = words.findIndex((word) => word === "checkout" || word === "switch");
    const renames = words[0] === "branch" && /^-[mM]$/.test(words[1] ?? "") && words.length === 3;
    if (renames) return HEADS + words[2];
    if (verb < 0 || (verb > 0 && words[0] !== "-C") || words.includes("--")) return current;
    const name = words.slice(verb + 1).find((word) => word === "-" || !word.startsWith("-"));
    return name === "." ? current : name === undefined || name === "-" ? undefined : HEADS + name;
  }, head);
}

/** The same for a repository's HTTPS and SSH addresses. */
function nameOfRemote(url: string, root: string): string {
  const address = /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?([^/:@]+)(?::\d+\/|[:/])\/?(.*)$/.exec(url.slice(0, 2000));
  const isPath = url.startsWith("file://") || !url.includes(":") || !address;
  const name = isPath ? pathIn(root, url.replace(/^file:\/\//, "")) : `${address[1]?.toLowerCase()}/${address[2]}`;
  return name.replace(/(\.git)?\/?$/, "");
}

function withoutCredential(remote: string): string {
  return remote.replace(/^(https?:\/\/)[^/]*@/, "$1");
}
