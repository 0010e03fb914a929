import { type Command, InvalidArgumentError, Option } from "commander";
import { delayOption, durationOption } from "./options.ts";

const EXIT_CODES = `
Exit codes:
  0         confirmed, now or earlier
  75        unknown or in flight; a command that started and then failed is unknown
  126, 127  the command could not be started, and may be tried again
  2         bad usage, or the key belongs to another command
  1         nothing was run: the key is abandoned, or the ledger cannot be written`;

export function addRunCommand(program: Command): void {
  const per = new Option("--per <period>", "add the OpenClaw cron occurrence, the date or the hour to the key");
  // With no `--`, a command's own `--version` or `--timeout` would otherwise be taken for ours.
  program
    .enablePositionalOptions()
    .command("run")
    .passThroughOptions()
    .description("run a command at most once per key")
    .usage("--key <key> [options] -- <command...>")
    .argument("<command...>", "the program and its arguments; no shell reads them")
    .requiredOption("--key <key>", "names the action, such as invoice-1042", textOption)
    .option("--timeout <duration>", "end the command and all that it started after this long", durationOption)
    .option(
      "--check <command>",
      "a shell command that exits 0 if the action took place, and 3 if it did not",
      textOption,
    )
    .option("--settle <duration>", "believe exit 3 only this long after the attempt ended (default: 60s)", delayOption)
    .addOption(per.choices(["occurrence", "day", "hour"]))
    .option("--job <id>", "the id or name of the cron job, for --per occurrence", textOption)
    .option("--json", "print JSON, with the command's output in it")
    .addHelpText("after", EXIT_CODES)
    .action(async (command, options) => (await import("./run.ts")).run(command, options));
}

/** In `--key $ID -- send`, an empty variable would make `--` the key, and every later call "already done". */
function textOption(text: string): string {
  if (!/^--(?:key|timeout|check|settle|per|job|json)?(?:=|$)/.test(text)) return text;
  throw new InvalidArgumentError("its value is missing; is a variable empty?");
}
