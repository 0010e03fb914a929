import type { Command } from "commander";

export function addNotifyCommands(program: Command): void {
  const notify = program.command("notify").description("the channels that notifications go to");
  const load = () => import("./notify.ts");
  notify
    .command("list")
    .description("show each channel and its state")
    .option("--json", "print JSON")
    .action(async (options) => (await load()).listChannels(options));
  notify
    .command("test")
    .description("send a test to each channel; exit 1 if one fails")
    .argument("[name]", "only this channel")
    .option("--json", "print JSON")
    .action(async (name, options) => (await load()).testChannels(name, options));
}
