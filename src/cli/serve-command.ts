import { type Command, Option } from "commander";
import { durationOption, integerOption, upstreamOption } from "./options.ts";

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the relay")
    .option("--json", "print JSON")
    .option("--port <number>", "the port on 127.0.0.1", integerOption(0, 65_535))
    .option("--upstream <url>", "serve /v1/… from this provider, with no setup", upstreamOption)
    .addOption(new Option("--deliver <kind>", "pass text on as it comes, or once checked").choices(["live", "whole"]))
    .option("--stall-timeout <duration>", "fix every silence limit, such as 2s", durationOption)
    .option("--managed", "started by OpenClaw: start despite a bad config.yaml, and end with the parent")
    .action(async (options) => (await import("./serve.ts")).serve(options));
}
