import { basename } from "node:path";
import ignore from "ignore";
import type { Argument } from "../../recognise/simple-command.ts";
import { type Command, getopt } from "./command.ts";

const VALUED = `e f B M T rsh filter exclude include exclude-from include-from files-from rsync-path chmod chown port timeout
  bwlimit log-file backup-dir link-dest compare-dest max-size min-size max-delete password-file partial-dir temp-dir`;
const REMOTE = /^(?:[^/:@]+@)?([^/:]{2,}):(.*)$/s;

export function rsyncDeletes(args: readonly Argument[]): boolean {
  return args.some(({ text }) => /^--del(ete(-\w+)?)?$/.test(text));
}

/** `--delete` takes whatever the destination has and no source has. */
export function followRsync({ args, disk, environment }: Command): void {
  const { operands, has, values } = getopt(args, VALUED);
  const destination = operands.pop();
  if (!rsyncDeletes(args) || !destination || has("n", "dry-run", "list-only", "b", "backup")) return;
  const [, host, remotePath = ""] = REMOTE.exec(destination.text) ?? [];
  const to = host ? undefined : disk.locate(environment, destination);
  if (!to) {
    disk.cannotTell(host ? { host, folder: ".", readable: false } : environment, host ? remotePath : destination.text);
    return;
  }
  // With rules that we do not follow, nothing counts as protected.
  const isPlain = !has("include", "include-from", "f", "filter", "delete-excluded");
  const excluded = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    values("exclude").map(({ text }) => text),
  );

  function compare(sources: readonly string[], folder: string, prefix: string): void {
    for (const entry of disk.list(folder)) {
      const [path, name] = [`${folder}/${entry.name}`, prefix + entry.name + (entry.isDirectory() ? "/" : "")];
      const isExcluded = excluded.ignores(name);
      if (isExcluded && isPlain) continue;
      const twins = sources
        .map((source) => `${source}/${entry.name}`)
        .filter((twin) => disk.stat(twin)?.isDirectory() === entry.isDirectory());
      if (twins.length === 0 || isExcluded) disk.lose(path, "tree");
      else if (entry.isDirectory()) compare(twins, path, name);
      else if (twins.some((twin) => disk.stat(twin)?.mtimeMs !== disk.stat(path)?.mtimeMs)) disk.lose(path, "content");
    }
  }

  const innerOf = ({ text }: Argument): string =>
    /(^|[/:])\.?$/.test(text) ? "" : `${basename(text.replace(REMOTE, "$2"))}/`;
  for (const [inner, sources] of Map.groupBy(operands, innerOf)) {
    // A source that cannot be read may lack any file.
    const readable = sources.flatMap((source) =>
      REMOTE.test(source.text) ? [] : (disk.locate(environment, source) ?? []),
    );
    compare(readable, `${to}/${inner}`, inner);
  }
}
