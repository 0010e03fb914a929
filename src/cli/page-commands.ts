import { type Command, Option } from "commander";
import { ROLES } from "../access/roles.ts";
import { reporting } from "./declare.ts";

export function addPageCommands(program: Command): void {
  reporting(program, "page", "print a link that signs you in to the page").action(async (options) =>
    (await import("./page.ts")).page(options),
  );

  const token = program.command("token").description("tokens for the page, the metrics and the relay");
  reporting(token, "add <name>", "make a token and print it, once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("decide"))
    .action(async (name, options) => (await import("./token.ts")).add(name, options));
  reporting(token, "list", "show the tokens' names and roles").action(async (options) =>
    (await import("./token.ts")).list(options),
  );
  reporting(token, "remove <name>", "revoke every token of that name, at once").action(async (name, options) =>
    (await import("./token.ts")).remove(name, options),
  );
}
