import { stripVTControlCharacters } from "node:util";
import type { ModelChoice } from "./config/models.ts";
import { UsageError } from "./config/usage-error.ts";
import { answerIn } from "./output/answer-in.ts";
import type { Contract } from "./output/contracts/contract.ts";
import { jsonOf, textIn } from "./output/given-text.ts";
import { judgeOutput } from "./output/judge.ts";
import type { Judgement } from "./output/judgement.ts";
import type { Models } from "./output/rules/rule.ts";

export interface VerifyOptions {
  /** What the model worked from, for the rules that compare with it. */
  source?: string | Uint8Array | undefined;
  /** What the model was asked, for the confidence score. The default is `source`. */
  prompt?: string | undefined;
  /** For the rules that ask a model: an OpenAI-style provider, such as `http://localhost:11434/v1`. */
  upstream?: string | URL | undefined;
  model?: string | undefined;
  /** The environment variable that holds the provider's key. */
  apiKeyEnv?: string | undefined;
  /** For the confidence score, as `output.embeddings` in config.yaml. */
  embeddings?: ModelChoice | undefined;
  /** Your own way to ask a model, in place of `upstream`. */
  models?: Models | undefined;
  /** For rules such as `not_in_past`. */
  now?: Date | number | undefined;
}

export async function verifyOutput(contract: Contract, output: unknown, options: VerifyOptions): Promise<Judgement> {
  const written = textIn(output, "The output");
  const text = written === undefined ? jsonOf(output) : answerIn(stripVTControlCharacters(written));
  const source = optionalText(options.source, "The source");
  const prompt = optionalText(options.prompt, "The prompt") ?? source;
  const { model, apiKeyEnv, embeddings } = options;
  const circumstances = { source, prompt, now: Number(options.now ?? Date.now()) };
  if (options.models || !(options.upstream || model || apiKeyEnv)) {
    return judgeOutput(contract, text, { ...circumstances, models: options.models });
  }

  const upstream = URL.parse(String(options.upstream));
  if (!upstream || !model) throw new UsageError("To ask a model, give both the upstream's URL and the model's name");
  // The error does not repeat the name, which may be the key itself.
  if (apiKeyEnv !== undefined && !process.env[apiKeyEnv]) {
    throw new UsageError("The key's environment variable is not set. Give the variable's name, not the key");
  }
  const { standaloneModels } = await import("./relay/standalone-models.ts");
  await using models = standaloneModels({ upstream, model, apiKeyEnv, embeddings });
  return await judgeOutput(contract, text, { ...circumstances, models });
}

function optionalText(given: unknown, name: string): string | undefined {
  if (given === undefined || given === null) return undefined;
  const text = textIn(given, name);
  if (text !== undefined) return stripVTControlCharacters(text);
  const advice = given instanceof Promise ? "a Promise; await it first" : "neither a string nor bytes";
  throw new UsageError(`${name} is ${advice}. Nothing was checked.`);
}
