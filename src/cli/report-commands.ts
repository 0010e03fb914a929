import { type Command, Option } from "commander";
import { RANGES } from "../journal/statistics/figures.ts";
import { languageOption } from "./declare.ts";
import { itemArgument } from "./options.ts";

export function addReportCommands(program: Command): void {
  program
    .command("report")
    .description("save one HTML file: a review item, or a period with clawmend and without")
    .argument("[item]", "an item's number (default: a period)", itemArgument)
    .addOption(new Option("--range <range>", "the period (default: 7d)").choices(RANGES))
    .addOption(languageOption("in place of the locale's"))
    .option("-o, --output <file>", "where to save it, or - to print it (default: in this folder)")
    .option("--json", "print JSON")
    .action(async (item, options) => (await import("./report.ts")).report(item, options));
}
