import { homedir } from "node:os";
import type { EffectRule } from "../../config/schema.ts";
import { fingerprintSecrets } from "../../journal/redact.ts";
import { matchOf } from "../recognise/rules.ts";
import { lookByCommand } from "./command.ts";
import type { Finding, LookOptions, RuleLookup, Sought } from "./lookup.ts";
import { readAnswer } from "./rule-answer.ts";

type HttpLookup = NonNullable<EffectRule["lookup"]>;
/** By the name in the placeholder. */
type Values = Map<string, string>;

const PLACEHOLDER = /\$\{(\w+)\}|\{(key|receipt|field\.[^{}]+|\w+)\}/g;
const SEARCHED_CHARS = 256 * 1024;

export async function lookByRule(lookup: RuleLookup, sought: Sought, options: LookOptions): Promise<Finding> {
  const rule = options.rules.find((candidate) => matchOf(candidate) === fingerprintSecrets(lookup.match));
  if (!rule) throw new Error(`the rule for ${lookup.match} is no longer in config.yaml`);
  const receipt = receiptIn(sought.output, rule);
  const fields = Object.entries(lookup.fields).map(([path, value]) => [`field.${path}`, value] as const);
  const values: Values = new Map([["key", sought.key], ["receipt", receipt], ...fields]);
  if (rule.lookup) return askService(rule.lookup, values, options);
  if (!rule.check) throw new Error(`the rule for ${lookup.match} no longer has a lookup or a check`);

  const variables = [...values].map(([name, value]) => [`CLAWMEND_${name.replace(/\W/g, "_").toUpperCase()}`, value]);
  const env = Object.fromEntries(variables);
  const finding = await lookByCommand({ kind: "command", command: rule.check, cwd: homedir(), env }, sought, options);
  if (finding.is === "absent") for (const [name, value] of values) refuseMasked(name, value);
  return finding;
}

function receiptIn(output: string, { receipt }: EffectRule): string {
  const ends =
    output.length > 2 * SEARCHED_CHARS
      ? `${output.slice(0, SEARCHED_CHARS)}\n${output.slice(-SEARCHED_CHARS)}`
      : output;
  const matcher = receipt?.matcher(ends);
  return (matcher?.find() && matcher.group(Math.min(1, matcher.groupCount()))) || "";
}

async function askService(lookup: HttpLookup, values: Values, options: LookOptions): Promise<Finding> {
  const url = URL.parse(fill(lookup.url, values, options.env, inUrl));
  if (!url) throw new Error("the rule's lookup.url is not a valid URL");
  const headers = Object.entries(lookup.headers).map(([name, value]) => [
    name,
    fill(value, values, options.env, String),
  ]);
  const { getJson } = await import("./http.ts");
  const { status, json, wasRedirected } = await getJson(url, Object.fromEntries(headers), options);

  // After a redirect, what is missing may be a login page.
  const isGone = (status === 404 || status === 410) && !wasRedirected;
  if (!isGone && status !== 200)
    throw new Error(`the service answered ${status}${wasRedirected ? " after a redirect" : ""}`);
  const finding: Finding = isGone ? { is: "absent" } : readAnswer(json, lookup.found);
  if (finding.is !== "absent" || lookup.proves_absence) return finding;
  return { is: "unsure", reason: "the service does not show it, and the rule does not set proves_absence" };
}

/** In one pass, so that no value is read for placeholders of its own. Variables are the owner's, and go in as they are. */
function fill(template: string, values: Values, env: NodeJS.ProcessEnv, encode: (value: string) => string): string {
  return template.replace(PLACEHOLDER, (placeholder, variable: string | undefined, name: string) => {
    const value = variable ? env[variable] : values.get(name);
    if (!value)
      throw new Error(variable ? `the variable ${variable} is not set` : `there is no value for ${placeholder}`);
    if (variable) return value;
    refuseMasked(name, value);
    return encode(value);
  });
}

function inUrl(value: string): string {
  // No encoding keeps these from climbing the path.
  if (value === "." || value === "..") throw new Error(`"${value}" cannot be put in a URL`);
  return encodeURIComponent(value.toWellFormed());
}

/** A service would truthfully say that it has no object by that name. */
function refuseMasked(name: string, value: string): void {
  if (value.includes("[redacted")) throw new Error(`{${name}} looked like a secret, so its value was not stored`);
}
