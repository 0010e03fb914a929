import { type Command, Option } from "commander";
import { CATEGORIES } from "../healer/finding.ts";
import { reporting } from "./declare.ts";
import { repeatedOption } from "./options.ts";

export function addCaseCommands(program: Command): void {
  const cases = program.command("cases").description("the library of known faults, and what to do about each");
  const category = (description: string): Option => new Option("--category <name>", description).choices(CATEGORIES);
  const load = () => import("./cases.ts");

  reporting(cases, "list", "list the built-in cases, and your own")
    .addOption(category("only these"))
    .action(async (options) => (await load()).listCases(options));
  reporting(cases, "add", "add a case of your own")
    .argument("[file]", "a YAML or JSON file with the case")
    .option("--id <id>", "its name (default: made from its content)")
    .addOption(category("where its cause lies"))
    .option("--title <text>", "what is wrong")
    .option("--advice <text>", "what to do")
    .option("--symptom <text>", "how someone would describe it; may be repeated", repeatedOption)
    .option("--error <text>", "an error's text, without the parts that vary; may be repeated", repeatedOption)
    .action(async (file, options) => (await load()).addOwnCase(file, options));
  reporting(cases, "match", "name the fault that a text describes, or none; probes nothing")
    .argument("[text...]", "what you saw (default: standard input)")
    // A pasted line may begin with a dash.
    .allowUnknownOption()
    .action(async (text, options) => (await import("./cases-match.ts")).matchText(text, options));
}
