import { outputsIn } from "../../output/contracts/binding.ts";
import { checkOutput } from "../../output/contracts/check.ts";
import { replaceFields } from "../../output/contracts/replace.ts";
import { findJson } from "../../output/lenient-json.ts";
import { asObject } from "../../protocols/json.ts";
import type { Reply } from "../../protocols/reply.ts";
import type { Rejection } from "./inspect.ts";

/** The failing fields, if those alone can be put right. */
export function failingFields({ contract, candidate }: Rejection): string[] | undefined {
  const fields = candidate.problems.map(({ field }) => field);
  if (!fields.every((field) => field !== undefined)) return undefined;
  const blanks = Object.fromEntries(fields.map((field) => [field, ""]));
  return replaceFields(contract, candidate.text, blanks) === undefined ? undefined : [...new Set(fields)];
}

/** The rejected reply with the values that `answer` gives for its failing fields, and nothing else of `answer`. */
export function withCorrectedFields(rejection: Rejection, fields: readonly string[], answer: Reply): Reply {
  const { contract, candidate, output, reply } = rejection;
  const text = outputsIn(contract, answer)[0]?.text ?? answer.text;
  const asked = asObject(Object(findJson(text)).value);
  // A model may give the whole output after all.
  const whole = checkOutput(contract, text, { source: undefined, now: Date.now() }).fields;
  const entries = fields.map((field) => [field, asked[field] ?? whole.get(field)?.[0]]);
  const values = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  return output?.replacedBy(replaceFields(contract, candidate.text, values) ?? candidate.text) ?? reply;
}
