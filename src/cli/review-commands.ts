import { type Command, Option } from "commander";
import { integerOption, itemArgument } from "./options.ts";

export function addReviewCommands(program: Command): void {
  const load = () => import("./review.ts");
  const review = program.command("review").description("the questions that wait for the owner");
  const reporting = (name: string, description: string): Command =>
    review.command(name).description(description).option("--json", "print JSON");
  const onItem = (name: string, description: string): Command =>
    reporting(name, description).argument("<item>", "the item's number", itemArgument);
  reporting("list", "list the open items, oldest first")
    .option("--all", "also those that are closed")
    .action(async (options) => (await load()).listReview(options));
  onItem("show", "show an item with its evidence").action(async (id, options) => (await load()).showItem(id, options));
  onItem("approve", "allow this one operation once, or accept a held output")
    .option("--pick <candidate>", "which candidate of a held output to accept", integerOption(1, 1_000_000))
    .addOption(new Option("--file <file>", "accept this file's text in its place; - reads stdin").conflicts("text"))
    .option("--text <text>", "accept this text in its place")
    .option("--force", "accept your text even if it breaks the contract")
    .action(async (id, options) => (await load()).decide(id, "approved", options));
  onItem("reject", "allow no further try, or drop a held output").action(async (id, options) =>
    (await load()).decide(id, "rejected", options),
  );
}
