import type { Command } from "commander";
import { addCaseCommands } from "./case-commands.ts";
import { languageOption, profileOption, reporting } from "./declare.ts";
import { repeatedOption } from "./options.ts";

export function addHealerCommands(program: Command): void {
  const onInstall = (name: string, description: string): Command =>
    reporting(program, name, description).addOption(profileOption());

  onInstall("check", "probe the install, and change nothing; exit 1 if something is broken")
    .option("--no-network", "leave out the probes that ask the providers")
    .action(async (options) => (await warmedUp(options, () => import("./check.ts"))).checkCommand(options));
  onInstall("heal", "find what is broken, and repair it; exit 1 if something stays broken")
    .argument("[text...]", "what you saw")
    .option("--dry-run", "show the repairs, and make none")
    .option("--no-restart", "start nothing, and verify repairs without the gateway")
    .option("--no-network", "leave out the probes that ask the providers")
    .option("--attach <file>", "a screenshot or a log, for the coding agent", repeatedOption, [])
    .option("--test-trigger", "prove, harmlessly, that `watch` notices a fault and repairs it")
    .action(async (text, options) =>
      (await warmedUp(options, () => import("./heal.ts"))).healCommand(text.join(" "), options),
    );
  onInstall("watch", "watch the gateway, and heal it when it crashes, freezes or fails")
    .option("--managed", "started as a service: start no gateway that has not crashed")
    .option("--before-start", "only repair what in the config would stop a start, and exit")
    .action(async (options) =>
      options.beforeStart
        ? (await import("./before-start.ts")).beforeStartCommand(options)
        : (await import("./watch.ts")).watchCommand(options),
    );
  onInstall("undo", "take a repair back")
    .argument("[repair]", "its id (default: all that the latest heal did)")
    .action(async (id, options) => (await import("./undo.ts")).undoCommand(id, options));
  const forDesktop = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .addOption(profileOption())
      .addOption(languageOption("in place of healer.language"));
  forDesktop("reinstall", "ask, back up, and install the same version of OpenClaw again").action(async (options) =>
    (await import("./reinstall.ts")).reinstallCommand(options),
  );
  forDesktop("assist", "open your coding agent on a diagnosis, then verify and record its fix")
    .argument("[diagnosis]", "its file (default: a fresh one)")
    .action(async (diagnosis, options) => (await import("./assist.ts")).assistCommand(diagnosis, options));
  onInstall("backup", "copy OpenClaw's config, credentials and databases, even if it cannot run").action(
    async (options) => (await import("./backup.ts")).backupCommand(options),
  );
  reporting(program, "stats", "show the healer's cases, records, fixes and success rate").action(async (options) =>
    (await import("./stats.ts")).statsCommand(options),
  );
  addCaseCommands(program);
}

async function warmedUp<Module>({ profile }: { profile?: string }, load: () => Promise<Module>): Promise<Module> {
  (await import("./warm-up.ts")).warmUp(profile);
  return load();
}
