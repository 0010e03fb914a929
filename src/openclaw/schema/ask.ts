import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { redactWith } from "../../journal/redact.ts";
import { asArray } from "../../protocols/json.ts";
import { writeWhole } from "../../system/write-whole.ts";
import { attempt } from "../attempt.ts";
import { valueAt } from "../config/path.ts";
import { expandHome } from "../install.ts";
import { BY_COMMAND } from "./by-command.ts";
import { PLUGIN_FOLDERS } from "./mirror.ts";
import type { Answers, Issue } from "./questions.ts";
import { askInspector, type Subject } from "./session.ts";

const MOST_ANSWERS_KEPT = 30;

/** The part of the config on which each answer depends. An answer that may quote a secret is never stored. */
const STORED_BY: { [Name in keyof Answers]?: (config: Record<string, unknown>) => unknown } = {
  issues: (config) => config,
  schema: ({ plugins }) => plugins,
  providers: ({ plugins }) => plugins,
};

/** Nothing, if OpenClaw cannot tell. It changes nothing outside clawmend's home. */
export async function askOpenClaw<Name extends keyof Answers>(
  subject: Subject,
  name: Name,
  config: Record<string, unknown>,
): Promise<Answers[Name] | undefined> {
  const generation = generationOf(subject, config);
  const storedBy = STORED_BY[name];
  const folder = join(subject.home, "cache", "openclaw");
  const file = join(folder, `${name}-${hash("sha256", JSON.stringify([generation, storedBy?.(config)]))}.json`);
  const stored = storedBy && attempt(() => JSON.parse(readFileSync(file, "utf8")));
  if (stored) return stored as Answers[Name];

  const answer =
    (await askInspector(subject, generation, name, config)) ??
    (await BY_COMMAND[name]?.(subject, config).catch(() => undefined));
  // A warning may stand for good, and must not slow every check.
  const mayQuote =
    name === "issues" &&
    (asArray(answer) as Issue[]).some(
      ({ isWarning, message }) => !isWarning || redactWith(subject.env, message) !== message,
    );
  if (answer && storedBy && !mayQuote) store(folder, file, answer);
  return answer;
}

/** Changes when OpenClaw or a plugin is installed, updated or removed. */
function generationOf({ install, openclaw }: Subject, config: object): string {
  const loaded = asArray(valueAt(config, ["plugins", "load", "paths"]))
    .flatMap((path) => expandHome(String(path), install.userHome) ?? [])
    .flatMap((path) => [path, join(path, "openclaw.plugin.json")]);
  const installed = [...PLUGIN_FOLDERS, "npm/projects"].map((name) => join(install.stateDir, name));
  const stamps = [join(openclaw.root, "dist"), ...installed, ...loaded].map((path) => [path, changedAt(path)]);
  return JSON.stringify([openclaw.version, stamps]);
}

function changedAt(path: string): number | undefined {
  return attempt(() => statSync(path).mtimeMs);
}

function store(folder: string, file: string, answer: unknown): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeWhole(file, JSON.stringify(answer), { mode: 0o600, fsync: false });
    const newestFirst = readdirSync(folder)
      .map((name) => join(folder, name))
      .sort((a, b) => (changedAt(b) ?? 0) - (changedAt(a) ?? 0));
    for (const old of newestFirst.slice(MOST_ANSWERS_KEPT)) rmSync(old, { force: true });
  } catch {
    // Without the cache the next check is only slower.
  }
}
