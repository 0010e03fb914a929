import type { EffectRule } from "../../config/schema.ts";

/** How to ask whether a write took place. It is stored with the operation, so it holds no secret. */
export type Lookup = (CommandLookup | RuleLookup | GitHubLookup | GitLookup | NpmLookup) & {
  /** The `settle` of the rule that matched the write. */
  settleMs?: number;
};

/** The `--check` of `clawmend run`. */
export interface CommandLookup {
  kind: "command";
  command: string;
  cwd: string;
  /** Laid over the environment of the process that looks. */
  env: Record<string, string>;
}

/** The `lookup` or `check` of a rule in config.yaml, which is read afresh since it may hold a credential. */
export interface RuleLookup {
  kind: "rule";
  /** The rule's `url`, `command` or `tool`, with its secrets fingerprinted. */
  match: string;
  /** The payload's fields that the rule names, by their dotted paths. */
  fields: Record<string, string>;
}

export interface GitHubLookup {
  kind: "github";
  /** Such as `https://api.github.com`. */
  api: string;
  /** `owner/name`. */
  repo: string;
  object:
    | { type: "issue"; titleHash: string }
    | { type: "comment"; issue: number; bodyHash: string }
    | { type: "deployment"; ref: string; environment: string };
}

export interface GitLookup {
  kind: "git";
  cwd: string;
  /** A remote's name, or a URL with no credential in it. */
  remote: string;
  /** Such as `refs/heads/main`. */
  ref: string;
  /** What was pushed: a commit's id, or a local ref if the same call may have moved it first. */
  source: string;
}

export interface NpmLookup {
  kind: "npm";
  cwd: string;
  /** Only if the command or package.json names one. */
  registry?: string;
  name: string;
  version: string;
}

/** What a look-up may know of the operation. */
export interface Sought {
  /** The key that the request carried, or the caller's. */
  key: string;
  target: string;
  attemptedAt: number;
  /** What the attempt printed before it ended, which may hold a receipt. */
  output: string;
}

/** Only an authoritative source may say `absent`. The ledger decides whether it is too early to believe it. */
export type Finding = { is: "present"; receipt: string } | { is: "absent" } | { is: "unsure"; reason: string };

export interface LookOptions {
  rules: readonly EffectRule[];
  /** All that a look-up takes from its surroundings: `PATH`, credentials and proxies. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}
