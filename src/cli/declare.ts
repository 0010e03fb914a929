// What the commands' declarations have in common.
import { type Command, Option } from "commander";

export function reporting(parent: Command, name: string, description: string): Command {
  return parent.command(name).description(description).option("--json", "print JSON");
}

export function profileOption(): Option {
  return new Option("--profile <name>", "the OpenClaw profile");
}

export function languageOption(description: string): Option {
  return new Option("--language <code>", description).choices(["en", "zh"]);
}
