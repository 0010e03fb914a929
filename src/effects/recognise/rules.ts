import type { EffectRule } from "../../config/schema.ts";
import { matchesGlob } from "../../config/wildcard.ts";
import { fingerprintSecrets } from "../../journal/redact.ts";
import type { Write } from "../write.ts";

type RuleKind = "url" | "command" | "tool";
type FieldReader = (dottedPath: string) => string | undefined;

const WRITING_METHODS = new Set(["POST", "PUT", "PATCH", "DELETE"]);

/** The first rule that matches. `text` is an origin and a path, a command's words joined by spaces, or a tool's name. */
export function findRule(
  rules: readonly EffectRule[],
  kind: RuleKind,
  text: string,
  method?: string,
): EffectRule | undefined {
  return rules.find((rule) => {
    const glob = rule[kind];
    if (glob === undefined) return false;
    if (kind === "url") return matchesRequest(glob, rule.write, text, method?.toUpperCase() ?? "GET");
    return matchesGlob(glob, text) || (kind === "command" && matchesGlob(`${glob} *`, text));
  });
}

/** The write as the rule describes it: certain, named by its `identity`, and looked up the rule's way. */
export function applyRule(rule: EffectRule, write: Write, field: FieldReader): Write {
  const { onlyPossible: _, ...ruled } = write;
  const identity = rule.identity ?? [];
  const values = readFields(identity, field);
  // With a field missing, different objects would share one name.
  if (identity.length > 0 && identity.every((path) => path in values)) {
    ruled.target += ` ${identity.map((path) => `${path}=${values[path]}`).join(" ")}`;
    ruled.payload = "";
    delete ruled.dependsOnLocalState;
  }
  if (rule.lookup || rule.check) {
    const inUrl = [...(rule.lookup?.url ?? "").matchAll(/\{field\.([^{}]+)\}/g)].map((match) => match[1] ?? "");
    const match = matchOf(rule);
    ruled.lookup = { kind: "rule", match, fields: { ...values, ...readFields(inUrl, field) } };
  }
  if (ruled.lookup && rule.settle !== undefined) ruled.lookup = { ...ruled.lookup, settleMs: rule.settle };
  return ruled;
}

/** A rule's pattern as it may be stored: that of a webhook has the secret in it. */
export function matchOf({ url, command, tool }: EffectRule): string {
  return fingerprintSecrets(url ?? command ?? tool ?? "");
}

function readFields(paths: readonly string[], field: FieldReader): Record<string, string> {
  return Object.fromEntries(
    paths.flatMap((path) => {
      const value = field(path);
      return value ? [[path, fingerprintSecrets(value)]] : [];
    }),
  );
}

function matchesRequest(glob: string, declaresWrite: boolean, url: string, method: string): boolean {
  const [prefix, named] = /^([A-Za-z]+) +/.exec(glob) ?? [""];
  const methodFits = named ? named.toUpperCase() === method : !declaresWrite || WRITING_METHODS.has(method);
  const pattern = glob.slice(prefix.length);
  return methodFits && [url, url.endsWith("/") ? url.slice(0, -1) : `${url}/`].some((at) => matchesGlob(pattern, at));
}
