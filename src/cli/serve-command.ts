import { type Command, InvalidArgumentError, Option } from "commander";
import { HOST_HINT, parseHost } from "../config/listen-host.ts";
import { reporting } from "./declare.ts";
import { durationOption, integerOption, upstreamOption } from "./options.ts";

function hostOption(text: string): string {
  const host = parseHost(text);
  if (!host) throw new InvalidArgumentError(HOST_HINT);
  return host;
}

export function addServeCommand(program: Command): void {
  reporting(program, "serve", "run the relay and the page")
    .option("--port <number>", "the port", integerOption(0, 65_535))
    .option("--host <address>", "listen here too, such as 0.0.0.0; other machines need a token", hostOption)
    .option("--upstream <url>", "serve /v1/… from this provider, with no setup", upstreamOption)
    .addOption(new Option("--deliver <kind>", "pass text on as it comes, or once checked").choices(["live", "whole"]))
    .option("--stall-timeout <duration>", "fix every silence limit, such as 2s", durationOption)
    .option("--managed", "started by OpenClaw: start despite a bad config.yaml, and end with the parent")
    .action(async (options) => (await import("./serve.ts")).serve(options));
}
