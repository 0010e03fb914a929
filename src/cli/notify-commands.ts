import type { Command } from "commander";
import { reporting } from "./declare.ts";

export function addNotifyCommands(program: Command): void {
  const notify = program.command("notify").description("the channels that notifications go to");
  const load = () => import("./notify.ts");
  reporting(notify, "list", "show each channel and its state").action(async (options) =>
    (await load()).listChannels(options),
  );
  reporting(notify, "test", "send a test to each channel; exit 1 if one fails")
    .argument("[name]", "only this channel")
    .action(async (name, options) => (await load()).testChannels(name, options));
}
