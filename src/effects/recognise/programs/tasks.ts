import type { Write } from "../../write.ts";
import { MOST_WRITES } from "../call.ts";
import type { ShellCommand } from "../shell/place.ts";
import { wordSet } from "../word-list.ts";
import { commandWrite } from "./command-write.ts";
import { npmPublish } from "./npm-publish.ts";
import { flagValue, isRehearsal, type Options, readOptions } from "./options.ts";
import { scriptWrite } from "./scripts.ts";
import { isOutward, kindOfTask } from "./task-names.ts";
import { verbWrites } from "./verbs.ts";

export const PACKAGE_MANAGERS = wordSet("npm pnpm yarn bun");
export const TASK_RUNNERS = wordSet(
  "make gmake just task rake gradle gradlew mvn mvnw sbt mix turbo nx invoke fab composer",
);

const MANAGER_VALUED = wordSet(
  "prefix C dir cwd w workspace filter F registry tag access otp loglevel userconfig new-version publish-branch",
);
const RUNNER_VALUED = wordSet("C f file directory p pl x s filter configuration tests projects");

/** What pnpm, yarn and bun do themselves. Any other first word names a script. */
const OWN_COMMANDS =
  wordSet(`add install i ci remove rm uninstall update up upgrade upgrade-interactive outdated list ls ll why
  info view audit init create link unlink config get set cache store pm prune dedupe import fetch patch patch-commit licenses
  version versions whoami login logout bin root env help global workspaces plugin search explain approve-builds self-update
  t tag owner npm dlx exec x repl constraints rb doctor`);

export function packageManagerWrites(command: ShellCommand): Write[] {
  const options = readOptions(command.args, (name) => !MANAGER_VALUED.has(name));
  if (isRehearsal(options)) return [];
  const operands = [...options.operands];
  if (operands[0] === "workspace") options.flags.set("workspace", operands.splice(0, 2).slice(1));
  if (operands[0] === "npm" && operands[1] === "publish") operands.shift();
  const [verb = "", ...rest] = operands;
  if (verb === "publish") return [npmPublish(command, options, rest[0])];
  const isExplicit = verb === "run" || verb === "run-script";
  if (!isExplicit && (command.program === "npm" || OWN_COMMANDS.has(verb))) return verbWrites(command, "npm");
  const [task, ...args] = isExplicit ? rest : operands;
  if (!task || args.includes("--dry-run") || args.includes("--help")) return [];
  const after = command.args
    .slice(command.args.findIndex(({ text }) => text === task) + 1)
    .filter(({ text }) => text !== "--");
  if (/\.[cm]?[jt]sx?$/.test(task)) return scriptWrite(command, task, after);
  // These three also run a program that the project has installed.
  if (command.program !== "npm" && TASK_RUNNERS.has(task)) return taskRunnerWrites({ ...command, args: after });
  const installed = command.program === "npm" ? [] : verbWrites({ ...command, args: after }, task);
  if (installed.length > 0) return installed;
  const member = flagValue(options, "w", "workspace", "filter", "F");
  const place = [command.locate(flagValue(options, "prefix", "C", "dir", "cwd") ?? "."), member]
    .filter(Boolean)
    .join(" ");
  const kind = kindOfTask(task);
  const isEveryday =
    kind === "everyday" || (kind === "unknown" && args[0] !== undefined && kindOfTask(args[0]) === "everyday");
  const words = after.map(({ text }) => text);
  return isEveryday ? [] : [taskWrite(command, place, task, words)];
}

/** A build tool's task counts only if its name says that it reaches out. */
export function taskRunnerWrites(command: ShellCommand): Write[] {
  const options = readOptions(command.args, (name) => !RUNNER_VALUED.has(name));
  if (isRehearsal(options) || ["n", "just-print", "list", "show"].some((flag) => options.flags.has(flag))) return [];
  const place = command.locate(flagValue(options, "C", "directory") ?? ".");
  const variables = options.operands.filter((word) => word.includes("=")).sort();
  return options.operands
    .filter((task) => !task.includes("=") && isOutward(task) && !isOnlyABuild(task, options))
    .slice(0, MOST_WRITES)
    .map((task) => taskWrite(command, place, task, variables));
}

/** In Gradle's `:app:assembleRelease` and Composer's `require x/mail`, the word names something else. */
function isOnlyABuild(task: string, { operands }: Options): boolean {
  return (
    /[a-z]Release|\/|:(test|build|compile|check|assemble)/.test(task) ||
    /^(require|remove|show|help|test)$/.test(operands[0] ?? "")
  );
}

function taskWrite(command: ShellCommand, place: string, task: string, args: string[]): Write {
  const kind = kindOfTask(task);
  const shared = { target: `${place} ${task}`, payload: JSON.stringify(args), dependsOnLocalState: true };
  if (kind === "deploy")
    return commandWrite(command, { ...shared, intent: "deploy.run", replaceable: true, signs: { opaque: true } });
  // `make release` is as often an optimised build.
  if (kind === "publish" && (task !== "release" || PACKAGE_MANAGERS.has(command.program))) {
    return commandWrite(command, { ...shared, intent: "package.publish", signs: { opaque: true } });
  }
  return commandWrite(command, { ...shared, intent: "script.run", onlyPossible: true, signs: { opaque: true } });
}
