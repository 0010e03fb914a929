import type { CallResult, Signs } from "../write.ts";

const LINE = /(?:\r?\n)?\[clawmend (\w{1,16}): [\w.+-]{1,40} was (not )?reached\](?:\r?\n)?/g;

/** The format for the shell's `printf`, which fills in `reached` or `not reached`. */
export function reachFormat(tag: string, program: string): string {
  return `\\n[clawmend ${tag}: ${/^[\w.+-]{1,40}$/.test(program) ? program : "it"} was %s]\\n`;
}

/** Whether the shell says that it came to the write. A missing line proves nothing, since output can be lost. */
export function wasReached({ gateTags, startTag }: Signs, { output }: CallResult): boolean | undefined {
  if (typeof gateTags !== "string") return undefined;
  const lines = Map.groupBy(output.matchAll(LINE), ([, tag]) => tag);
  const says = (tag: unknown, reached: boolean) => lines.get(String(tag))?.every(([, , not]) => !not === reached);
  if (gateTags.split(" ").some((tag) => says(tag, false))) return false;
  return says(startTag, true) || undefined;
}

export function withoutReachLines(result: CallResult): CallResult {
  return { ...result, output: result.output.replace(LINE, "\n") };
}
