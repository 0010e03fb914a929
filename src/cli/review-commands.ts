import { type Command, Option } from "commander";
import { reporting } from "./declare.ts";
import { countOption, itemArgument } from "./options.ts";

export function addReviewCommands(program: Command): void {
  const load = () => import("./review.ts");
  const review = program.command("review").description("the questions that wait for the owner");
  const onItem = (name: string, description: string): Command =>
    reporting(review, name, description).argument("<item>", "the item's number", itemArgument);
  reporting(review, "list", "list the open items, oldest first")
    .option("--all", "also those that are closed")
    .option("-n, --limit <number>", "how many of the newest (default: 50, or all with --json)", countOption)
    .action(async (options) => (await load()).listReview(options));
  onItem("show", "show an item with its evidence").action(async (id, options) => (await load()).showItem(id, options));
  onItem("approve", "allow this one operation once, or accept a held output")
    .option("--pick <candidate>", "which candidate of a held output to accept", countOption)
    .addOption(new Option("--file <file>", "accept this file's text in its place; - reads stdin").conflicts("text"))
    .option("--text <text>", "accept this text in its place")
    .option("--force", "accept your text even if it breaks the contract")
    .action(async (id, options) => (await load()).decide(id, "approved", options));
  onItem("reject", "allow no further try, or drop a held output").action(async (id, options) =>
    (await load()).decide(id, "rejected", options),
  );
}
