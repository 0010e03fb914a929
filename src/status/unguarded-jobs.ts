import { findHome } from "../config/home.ts";
import { commandsOf } from "../effects/recognise/exec.ts";
import type { Argument, SimpleCommand } from "../effects/recognise/simple-command.ts";
import { printableJson } from "../journal/one-line.ts";
import { redact } from "../journal/redact.ts";
import type { Target } from "../openclaw/setup/plan.ts";
import { type HeadlessJob, readHeadlessJobs } from "../openclaw/status/jobs.ts";

const LONGEST_KEY = 40;

export interface UnguardedJob {
  id: string;
  name: string;
  /**
   * `fixed_key`: it recurs, and `clawmend run` will run its one key only once. `script`: its tool calls fire the hook
   * that comes before a call and none that tells how it ended.
   */
  problem: "unwrapped" | "fixed_key" | "script";
  command?: string;
  /** The command to use in its place. For a script, what to put before each of its commands that writes. */
  wrapped?: string;
  /** What changes the job to that. Absent if the command holds a secret, which is never printed. */
  edit?: string;
}

/** Null if the jobs cannot be read. */
export function unguardedJobs(target: Target): UnguardedJob[] | null {
  return readHeadlessJobs(target.install)?.flatMap((job) => judge(job, target) ?? []) ?? null;
}

function judge(job: HeadlessJob, target: Target): UnguardedJob | undefined {
  if ("script" in job.payload) {
    const wrapped = shellLine(wrapperOf(job, target));
    return job.payload.script.includes("clawmend run")
      ? undefined
      : { id: job.id, name: redact(job.name), problem: "script", wrapped };
  }
  const { argv } = job.payload;
  const about = { id: job.id, name: redact(job.name), command: shown(argv) };
  const runs = commandsOf({ command: shellLine(argv) }, { env: {} }).flatMap((command) => runOptions(command) ?? []);
  if (runs.length === 0) return { ...about, problem: "unwrapped", ...wrapping(job, argv, target) };
  const recurs = job.schedule.kind !== "at";
  return recurs && runs.some(({ options }) => hasFixedKey(options)) ? { ...about, problem: "fixed_key" } : undefined;
}

function runOptions({ program, args }: SimpleCommand): { options: Argument[] } | undefined {
  const isByNode = program === "node" && /(?:clawmend|dist\/cli\/main\.js)$/.test(args[0]?.text ?? "");
  const [subcommand, ...rest] = isByNode ? args.slice(1) : args;
  if (!(isByNode || /^clawmend(?:@|$)/.test(program)) || subcommand?.text !== "run") return undefined;
  const end = rest.findIndex(({ text }) => text === "--");
  return { options: end < 0 ? rest : rest.slice(0, end) };
}

/** A key with a variable or a `$(date)` in it may well change. */
function hasFixedKey(options: readonly Argument[]): boolean {
  const given = (name: string): Argument | undefined =>
    options.find(({ text }, at) => text.startsWith(`${name}=`) || options[at - 1]?.text === name);
  return given("--per") === undefined && given("--key")?.known === true;
}

function wrapping(job: HeadlessJob, own: string[], target: Target): Pick<UnguardedJob, "wrapped" | "edit"> {
  const wrapper = wrapperOf(job, target);
  const argv = [...wrapper, ...own];
  const wrapped = `${shellLine(wrapper)} ${shown(own)}`;
  if (wrapped !== shellLine(argv)) return { wrapped };
  const { profile } = target.install;
  const openclaw = profile ? ["openclaw", "--profile", profile] : ["openclaw"];
  // `--command` would start a login shell, which may reset the PATH that clawmend is on.
  return { wrapped, edit: shellLine([...openclaw, "cron", "edit", job.id, "--command-argv", printableJson(argv)]) };
}

function wrapperOf({ id, name }: HeadlessJob, { home }: Target): string[] {
  // The job runs with the gateway's variables, which need not name our home.
  const inHome = home === findHome({}) ? [] : ["env", `CLAWMEND_HOME=${home}`];
  return [...inHome, "clawmend", "run", "--key", keyOf(name), "--per", "occurrence", "--job", id, "--"];
}

function keyOf(name: string): string {
  const words = redact(name)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["job"];
  return [...words.join("-")].slice(0, LONGEST_KEY).join("");
}

/** Twice, since quoting hides a secret within a script, and a flag's value is known only beside its flag. */
function shown(argv: readonly string[]): string {
  return redact(shellLine(argv.map(redact)));
}

function shellLine(argv: readonly string[]): string {
  return argv.map((arg) => (/^[\w@%+:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`)).join(" ");
}
