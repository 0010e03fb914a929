import { Command, CommanderError, Option } from "commander";
import { UsageError } from "../config/usage-error.ts";
import { VERSION } from "../config/version.ts";

/** Each command's file is loaded on demand, so that none pays for another's imports. */
function createProgram(): Command {
  const program = new Command("clawmend")
    .description("The reliability layer for OpenClaw")
    .version(VERSION)
    .exitOverride();
  const reporting = (name: string, description: string): Command =>
    program.command(name).description(description).option("--json", "print JSON");
  const profile = new Option("--profile <name>", "the OpenClaw profile");

  reporting("setup", "route OpenClaw's model calls through the relay, and install the plugin")
    .addOption(profile)
    .option("-y, --yes", "make the changes without asking")
    .option("--no-service", "install no system service")
    .action(async (options) => (await import("./setup.ts")).setup(options));

  reporting("uninstall", "take back the changes that setup made")
    .addOption(profile)
    .option("-y, --yes", "make the changes without asking")
    .action(async (options) => (await import("./uninstall.ts")).uninstall(options));

  reporting("status", "show what is protected, what is not, and why")
    .addOption(profile)
    .action(async (options) => (await import("./status.ts")).status(options));

  return program;
}

export async function runProgram(argv: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    console.error((error as Error).message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
