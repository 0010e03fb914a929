import { join } from "node:path";
import type { PluginApi } from "./host.ts";

/** Also in `openclaw.plugin.json`, from which OpenClaw builds its help. */
const HEAL = { name: "heal", description: "Find what is broken and repair it (clawmend)", hasSubcommands: false };

/** `openclaw heal …` is `clawmend heal …`, with every argument passed on. */
export function registerHealCommand(api: PluginApi, home: string): void {
  api.registerCli(
    ({ program }) => {
      program
        .command(HEAL.name)
        .description(HEAL.description)
        .argument("[text...]")
        .allowUnknownOption()
        .helpOption(false)
        .action((args: string[]) => runHeal(api.rootDir, home, args));
    },
    { descriptors: [HEAL] },
  );
}

/** OpenClaw starts the process, so the plugin needs no `child_process`. It has put `--profile` into its variables. */
async function runHeal(pluginFolder: string, home: string, args: string[]): Promise<void> {
  const { runCommandWithTimeout } = await import("openclaw/plugin-sdk/process-runtime");
  // This module runs from a copy that OpenClaw has made, which lacks the command.
  const main = join(pluginFolder, "..", "dist", "cli", "main.js");
  const { code } = await runCommandWithTimeout([process.execPath, main, "heal", ...args], {
    env: { CLAWMEND_HOME: home },
    onOutputChunk: (chunk, stream) => void process[stream].write(chunk),
  });
  process.exitCode = code ?? 1;
}
