import type { Command } from "commander";
import { upstreamOption } from "./options.ts";

const EXIT_CODES = `
Exit codes:
  0  valid; rules that lack a model or a source are listed as not checked
  1  not valid, or doubtful
  2  bad usage, or a bad contract`;

export function addVerifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check an output against a contract")
    .argument("<contract>", "a contract's file, or its name in the contracts folder")
    .argument("<file>", "the output, or - for standard input")
    .option("--source <file>", "what the model worked from, for the rules that compare with it")
    .option("--upstream <url>", "the provider for the rules that ask a model", upstreamOption)
    .option("--model <name>", "the model to ask there")
    .option("--api-key-env <variable>", "the environment variable that holds its key")
    .option("--json", "print JSON")
    .addHelpText("after", EXIT_CODES)
    .action(async (contract, file, options) => (await import("./verify.ts")).verifyCommand(contract, file, options));
}
