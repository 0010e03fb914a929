import { Command, CommanderError } from "commander";
import { exitCodeFor } from "../config/usage-error.ts";
import { VERSION } from "../config/version.ts";
import { profileOption, reporting } from "./declare.ts";
import { addHealerCommands } from "./healer-commands.ts";
import { addLedgerCommands } from "./ledger-commands.ts";
import { addNotifyCommands } from "./notify-commands.ts";
import { countOption, durationOption } from "./options.ts";
import { addPageCommands } from "./page-commands.ts";
import { addReportCommands } from "./report-commands.ts";
import { addRunCommand } from "./run-command.ts";
import { addServeCommand } from "./serve-command.ts";
import { addStoreCommands } from "./store-commands.ts";
import { addVerifyCommand } from "./verify-command.ts";

/** Each command's file is loaded on demand, so that none pays for another's imports. */
function createProgram(): Command {
  const program = new Command("clawmend")
    .description("The reliability layer for OpenClaw")
    .version(VERSION)
    .exitOverride();

  reporting(program, "setup", "route OpenClaw's model calls through the relay, and install the plugin and the watchdog")
    .addOption(profileOption())
    .option("-y, --yes", "make the changes without asking")
    .option("--no-service", "install no system service")
    .option("--coding-agent <name>", "the coding agent to ask when a repair fails, or none")
    .action(async (options) => (await import("./setup.ts")).setup(options));

  reporting(program, "uninstall", "take back the changes that setup made")
    .addOption(profileOption())
    .option("-y, --yes", "make the changes without asking")
    .action(async (options) => (await import("./uninstall.ts")).uninstall(options));

  reporting(program, "status", "show what is protected, what is not, and why")
    .addOption(profileOption())
    .action(async (options) => (await import("./status.ts")).status(options));

  addServeCommand(program);
  addPageCommands(program);

  reporting(program, "drill", "inject real faults and show each protection firing")
    .addOption(profileOption())
    .option("--no-gateway", "do not check a set-up OpenClaw's own traffic")
    .action(async (options) => (await import("./drill.ts")).drill(options));

  addVerifyCommand(program);
  addRunCommand(program);
  addLedgerCommands(program);
  addHealerCommands(program);
  addNotifyCommands(program);
  addReportCommands(program);
  addStoreCommands(program);

  reporting(program, "log", "show the journal, one line a decision")
    .option("-n, --limit <number>", "how many of the newest events", countOption, 100)
    .option("--run <id>", "only this run or operation; the start of its id is enough")
    .option("--since <duration>", "only this far back, such as 2h", durationOption)
    .option("--drill", "the drills' events, in place of real ones")
    .option("-f, --follow", "keep printing new events")
    .action(async (options) => (await import("./log.ts")).log(options));

  const config = program.command("config").description("read or change config.yaml");
  reporting(config, "get [key]", "print a setting, such as relay.retry.hold, or all of them").action(
    async (key, options) => (await import("./config.ts")).getConfig(key, options),
  );
  config
    .command("set <key> <value>")
    .description("change a setting; null restores its default")
    .action(async (key, value) => (await import("./config.ts")).setConfig(key, value));

  return program;
}

export async function runProgram(argv: string[]): Promise<void> {
  // A reader that has gone, as `head` or a gateway that piped the relay, must not end a command in mid-work.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    console.error((error as Error).message);
    process.exitCode = exitCodeFor(error);
  }
}
