import type { Command } from "commander";

export function addHealerCommands(program: Command): void {
  const reporting = (name: string, description: string): Command =>
    program.command(name).description(description).option("--json", "print JSON");
  const onInstall = (name: string, description: string): Command =>
    reporting(name, description).option("--profile <name>", "the OpenClaw profile");

  onInstall("check", "probe the install, and change nothing; exit 1 if something is broken")
    .option("--no-network", "leave out the probes that ask the providers")
    .action(async (options) => (await import("./check.ts")).checkCommand(options));
  onInstall("heal", "find what is broken, and repair it; exit 1 if something stays broken")
    .argument("[text...]", "what you saw")
    .option("--dry-run", "show the repairs, and make none")
    .option("--no-restart", "start nothing, and verify repairs without the gateway")
    .option("--no-network", "leave out the probes that ask the providers")
    .option(
      "--attach <file>",
      "a screenshot or a log, for the coding agent",
      (file, files: string[]) => [...files, file],
      [],
    )
    .option("--test-trigger", "prove, harmlessly, that `watch` notices a fault and repairs it")
    .action(async (text, options) => (await import("./heal.ts")).healCommand(text.join(" "), options));
  onInstall("undo", "take a repair back")
    .argument("[repair]", "its id (default: all that the latest heal did)")
    .action(async (id, options) => (await import("./undo.ts")).undoCommand(id, options));
  reporting("stats", "show the healer's cases, records, fixes and success rate").action(async (options) =>
    (await import("./stats.ts")).statsCommand(options),
  );
}
