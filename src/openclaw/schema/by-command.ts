import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { asArray, asObject, isObject, parseJson } from "../../protocols/json.ts";
import { mirrorState } from "./mirror.ts";
import type { Answers, Issue } from "./questions.ts";
import { ANSWER_WITHIN_MS, environmentOf, type Subject } from "./session.ts";

/** For a release whose modules the inspector cannot find: the documented commands, on a copy of the config. */
export const BY_COMMAND: {
  [Name in keyof Answers]?: (subject: Subject, config: object) => Promise<Answers[Name] | undefined>;
} = {
  async issues(subject, config) {
    const { valid, issues, warnings } = asObject(await run(subject, config, ["validate", "--json"]));
    if (valid === true) return (asArray(warnings) as Issue[]).map((warning) => ({ ...warning, isWarning: true }));
    // An issue without a path is the command's own failure to read its state.
    const placed = Array.isArray(issues) ? (issues as Issue[]).filter(isAboutConfig) : [];
    return placed.length > 0 ? placed : undefined;
  },

  async schema(subject) {
    // It leaves out the plugins' schemas for a config that is invalid.
    const schema = await run(subject, {}, ["schema"]);
    return isObject(schema) && isObject(schema.properties) ? schema : undefined;
  },
};

function isAboutConfig({ path, message }: Issue): boolean {
  return (Boolean(path) && path !== "<root>") || /unrecognized key/i.test(message);
}

async function run(subject: Subject, config: object, args: string[]): Promise<unknown> {
  const { install, openclaw } = subject;
  const mirror = mirrorState(install.stateDir, false);
  try {
    writeFileSync(join(mirror.folder, "openclaw.json"), JSON.stringify(config), { mode: 0o600 });
    const options = { env: environmentOf(subject, mirror.folder), timeout: ANSWER_WITHIN_MS, maxBuffer: 1 << 26 };
    const output = await new Promise<string>((resolve) =>
      execFile(openclaw.node ?? process.execPath, [openclaw.entry, "config", ...args], options, (_, out) =>
        resolve(out),
      ),
    );
    return parseJson(output.slice(output.search(/^\{/m)));
  } finally {
    mirror.remove();
  }
}
