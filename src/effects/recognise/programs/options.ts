import { canonicalJson } from "../canonical.ts";
import type { Argument } from "../simple-command.ts";
import { wordSet } from "../word-list.ts";

/** A command line read without its program's own list of options. */
export interface Options {
  operands: string[];
  /** By name, without dashes. A switch has the value "". */
  flags: Map<string, string[]>;
}

/** Options that take no value in any program that we know. */
const SWITCHES = `y yes q quiet silent verbose debug json force all prod production prebuilt wait no-wait detach atomic
  install recursive auto-approve non-interactive help version dry-run dryrun skip-existing allow-dirty remote-only
  create-namespace cleanup-on-fail provenance delete confirm ci push build remove`;
const COMMON_SWITCHES = wordSet(SWITCHES);

/** Options that change how a program talks or signs in, not what it does. */
const INCIDENTAL =
  wordSet(`y yes q quiet silent v verbose debug json no-color non-interactive auto-approve confirm ci wait
  timeout token auth password api-key access-token otp auth-password`);

/** An option takes the next word as its value, unless `isSwitch` says otherwise or that word is an option too. */
export function readOptions(args: readonly Argument[], isSwitch = isCommonSwitch): Options {
  const options: Options = { operands: [], flags: new Map() };
  let ended = false;
  for (let at = 0; at < args.length; at++) {
    const text = args[at]?.text ?? "";
    const flag = ended ? null : FLAG.exec(text);
    if (text === "--" && !ended) ended = true;
    else if (!flag) options.operands.push(text);
    else {
      const [whole, name = ""] = flag;
      const next = args[at + 1]?.text;
      const takesNext =
        !whole.endsWith("=") && next !== undefined && next !== "--" && !FLAG.test(next) && !isSwitch(name, next);
      if (takesNext) at++;
      const values = options.flags.get(name) ?? [];
      values.push(takesNext ? next : text.slice(whole.length));
      options.flags.set(name, values);
    }
  }
  return options;
}

const FLAG = /^--?([A-Za-z][\w.-]*)(?:=|$)/;

export function isCommonSwitch(name: string, next: string): boolean {
  // `--version 1.2.3` names what to publish.
  return name === "version" ? !/^v?\d/.test(next) : COMMON_SWITCHES.has(name) || name.startsWith("no-");
}

/** The last value given under any of the names. */
export function flagValue({ flags }: Options, ...names: string[]): string | undefined {
  return names.flatMap((name) => flags.get(name) ?? []).at(-1);
}

/** Whether it only explains or rehearses. */
export function isRehearsal(options: Options): boolean {
  const dryRun = flagValue(options, "dry-run", "dryrun", "dryRun", "what-if", "validate-only", "generate-cli-skeleton");
  if (dryRun !== undefined && dryRun !== "false" && dryRun !== "none") return true;
  return (
    options.flags.has("help") ||
    flagValue(options, "h") === "" ||
    flagValue(options, "version") === "" ||
    (options.operands.at(-1) === "help" && options.flags.size === 0)
  );
}

export function payloadOf({ operands, flags }: Options, stdin?: Argument): string {
  const telling = [...flags].filter(([name]) => !INCIDENTAL.has(name));
  return canonicalJson([operands, Object.fromEntries(telling), stdin?.text.trim() ?? ""]);
}
