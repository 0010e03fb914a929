import { type Command, Option } from "commander";
import { ROLES } from "../access/roles.ts";

export function addPageCommands(program: Command): void {
  program
    .command("page")
    .description("print a link that signs you in to the page")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./page.ts")).page(options));

  const token = program.command("token").description("tokens for the page, the metrics and the relay");
  const reporting = (name: string, description: string): Command =>
    token.command(name).description(description).option("--json", "print JSON");
  reporting("add <name>", "make a token and print it, once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("decide"))
    .action(async (name, options) => (await import("./token.ts")).add(name, options));
  reporting("list", "show the tokens' names and roles").action(async (options) =>
    (await import("./token.ts")).list(options),
  );
  reporting("remove <name>", "revoke every token of that name, at once").action(async (name, options) =>
    (await import("./token.ts")).remove(name, options),
  );
}
