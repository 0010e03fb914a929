import { Argument, type Command, Option } from "commander";
import { STATES } from "../effects/states.ts";
import { reporting } from "./declare.ts";
import { countOption } from "./options.ts";
import { addReviewCommands } from "./review-commands.ts";

const OPERATION = "an operation's id, as `effects list` shows it, or the key given to `clawmend run`";

export function addLedgerCommands(program: Command): void {
  addEffects(program.command("effects").description("the ledger of writes to the outside world"));
  addReviewCommands(program);
  addTrash(program.command("trash").description("copies of the files that the agent has deleted or overwritten"));
}

function addTrash(trash: Command): void {
  const load = () => import("./trash.ts");
  const entry = "an entry's id, as `trash list` shows it";
  reporting(trash, "list", "list the entries, newest first")
    .option("-n, --limit <number>", "how many", countOption, 50)
    .action(async (options) => (await load()).listTrash(options));
  reporting(trash, "show", "show an entry with all its files")
    .argument("<entry>", entry)
    .action(async (id, options) => (await load()).showTrash(id, options));
  reporting(trash, "restore", "put an entry's files back, replacing nothing; exit 1 if one is in the way")
    .argument("<entry>", entry)
    .argument("[path...]", "only these files or folders")
    .option("--to <dir>", "put them in this folder")
    .action(async (id, paths, options) => (await load()).restoreTrash(id, paths, options));
  reporting(trash, "empty", "remove entries for good")
    .argument("[entry...]", `${entry} (default: all)`)
    .action(async (ids, options) => (await load()).emptyTrash(ids, options));
}

function addEffects(effects: Command): void {
  const load = () => import("./effects.ts");
  reporting(effects, "list", "list operations, newest first")
    .addOption(new Option("--state <state>", "only these").choices([...STATES, "unsettled"]))
    .option("-n, --limit <number>", "how many", countOption, 50)
    .action(async (options) => (await load()).listEffects(options));
  reporting(effects, "show", "show an operation with its evidence, output and history")
    .argument("<operation>", OPERATION)
    .action(async (name, options) => (await load()).showEffect(name, options));
  reporting(effects, "check", "look unknown operations up now; exit 75 if one stays unsettled")
    .argument("[operation]", `${OPERATION} (default: all that are unknown)`)
    .action(async (name, options) => (await load()).checkEffects(name, options));
  reporting(effects, "resolve", "record what you have found out; `absent` allows one more try")
    .argument("<operation>", OPERATION)
    .addArgument(new Argument("<finding>", "whether it took effect").choices(["confirmed", "absent"]))
    .option("--receipt <text>", "what shows that it did, such as the object's id")
    .option("--host-gone", "the silent host that made the attempt is off or has restarted, so none of it still runs")
    .action(async (name, finding, options) => (await load()).resolveEffect(name, finding, options));
}
