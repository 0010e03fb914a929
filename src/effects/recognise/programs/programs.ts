import type { Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import { HTTP_PROGRAMS, httpCommandWrites } from "../http/commands.ts";
import { ghWrites } from "../http/github.ts";
import { applyRule, findRule } from "../rules.ts";
import type { ShellCommand } from "../shell/place.ts";
import type { Argument, CommandWrite } from "../simple-command.ts";
import { setsState } from "../state-verbs.ts";
import { CLOUD_PROGRAMS, cloudWrites } from "./cloud.ts";
import { commandWrite } from "./command-write.ts";
import { gitWrites } from "./git-push.ts";
import { mailWrites } from "./mail.ts";
import { flagValue, isRehearsal, payloadOf, readOptions } from "./options.ts";
import { scriptWrites } from "./scripts.ts";
import { PACKAGE_MANAGERS, packageManagerWrites, TASK_RUNNERS, taskRunnerWrites } from "./tasks.ts";
import { mcporterWrites, openclawWrites, sqlClientWrites } from "./tool-clis.ts";
import { unknownCliWrites } from "./unknown-cli.ts";
import { verbWrites } from "./verbs.ts";

type Reader = (command: ShellCommand, context: CallContext) => Write[];

const READERS = new Map<string, Reader>([
  ["git", firstOf(gitWrites, byVerb)],
  ["openclaw", openclawWrites],
  ["mcporter", mcporterWrites],
  ...["psql", "mysql", "mariadb"].map((name) => [name, sqlClientWrites] as const),
  ...[...PACKAGE_MANAGERS].map((name) => [name, packageManagerWrites] as const),
  ...[...TASK_RUNNERS].map((name) => [name, taskRunnerWrites] as const),
  ...[...CLOUD_PROGRAMS].map((name) => [name, firstOf(byVerb, cloudWrites)] as const),
]);
const readOther = firstOf(mailWrites, byVerb, scriptWrites, unknownCliWrites);

/** The writes of one program, by the user's rules and then by what we know. */
export function programWrites(command: ShellCommand, context: CallContext): CommandWrite[] {
  // `clawmend run` keeps its own record.
  if (command.program === "clawmend") return [];
  const rule = ruleFor(command, context);
  if (!rule) return knownWrites(command, context);
  const options = readOptions(command.args);
  if (!rule.write || isRehearsal(options)) return [];
  const known = knownWrites(command, context);
  const declared = () =>
    commandWrite(command, {
      intent: "command.run",
      target: rule.command ?? "",
      payload: payloadOf(options, command.stdin),
      ...(setsState([command.program, ...options.operands.slice(0, 2)].join(" ")) && { replaceable: true }),
      signs: { opaque: true },
    });
  const field = (name: string) => {
    const value = flagValue(options, name, name.replaceAll("_", "-"));
    // An expansion that stayed is spelt the same for different objects.
    return value && command.args.some(({ text, known }) => !known && text.endsWith(value)) ? undefined : value;
  };
  return (known.length > 0 ? known : [{ write: declared() }]).map((found) => ({
    ...found,
    write: applyRule(rule, found.write, field),
  }));
}

function knownWrites(command: ShellCommand, context: CallContext): CommandWrite[] {
  const { program, args } = command;
  if (HTTP_PROGRAMS.has(program)) return httpCommandWrites(command, context);
  if (program === "gh") return ghWrites(command, context);
  const isBunCode = program === "bun" && /^(-e|--eval|-p)$/.test(args[0]?.text ?? "");
  const reader = isBunCode ? scriptWrites : (READERS.get(program) ?? readOther);
  return reader(command, context).map((write) => ({ write }));
}

/** A rule may name the program with or without its folder, its wrappers or its interpreter. */
function ruleFor({ program, path, args, written }: ShellCommand, { rules }: CallContext) {
  if (!rules.some((rule) => rule.command)) return undefined;
  const line = (words: readonly Argument[]) => words.map(({ text }) => text).join(" ");
  const spellings = [line([{ text: program, known: true }, ...args]), line([path, ...args]), line(written)];
  if (/^(sh|bash|zsh|node|python[\d.]*)$/.test(program))
    spellings.push(line(args), `./${line(args)}`, line(args).replace(/^\S*\//, ""));
  return rules.find((rule) => spellings.some((spelling) => findRule([rule], "command", spelling)));
}

function byVerb(command: ShellCommand): Write[] {
  return verbWrites(command);
}

function firstOf(...readers: Reader[]): Reader {
  return (command, context) => {
    for (const reader of readers) {
      const writes = reader(command, context);
      if (writes.length > 0) return writes;
    }
    return [];
  };
}
