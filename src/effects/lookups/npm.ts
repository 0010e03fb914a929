import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asObject, asString, parseJson } from "../../protocols/json.ts";
import type { Finding, LookOptions, NpmLookup, Sought } from "./lookup.ts";
import { describeExit, runProgram } from "./program.ts";

/** npm would read anything else as a range, a tag, a folder or a git URL. */
const NAME = /^(?:@[\w~][\w.~-]*\/)?[\w~][\w.~-]*$/;
const VERSION = /^v?(\d+\.\d+\.\d+(?:-[\w.-]+)?)(?:\+[\w.-]+)?$/;
/** npm does not show the registry's clock. */
const SKEW_MS = 2000;
const FLAGS = ["--json", "--no-offline", "--no-update-notifier", "--fetch-retries=0", "--logs-max=0"];

/** Proves presence only, since a registry's reads can lag its writes by hours. */
export async function lookOnNpm(lookup: NpmLookup, sought: Sought, { env, signal }: LookOptions): Promise<Finding> {
  const { cwd, name, registry } = lookup;
  const version = VERSION.exec(lookup.version)?.[1];
  if (!NAME.test(name) || !version) throw new Error(`${name}@${lookup.version} is not one version of a package`);
  const spec = `${name}@${version}`;

  // An empty cache cannot be stale, and leaves the user's as it is.
  const cache = await mkdtemp(join(tmpdir(), "clawmend-npm-"));
  const flags = [...FLAGS, `--cache=${cache}`, ...(registry ? [`--registry=${registry}`] : [])];
  const exit = await runProgram("npm", ["view", ...flags, "--", spec, "name", "version", "time"], {
    cwd,
    env,
    signal,
  }).finally(() => rm(cache, { recursive: true, force: true, maxRetries: 3 }));

  const view = asObject([parseJson(exit.stdout)].flat()[0]);
  if (exit.code === 0 && view.version === version) {
    const publishedAt = asString(asObject(view.time)[version]);
    if (!(Date.parse(publishedAt) < sought.attemptedAt - SKEW_MS)) return { is: "present", receipt: spec };
    return { is: "unsure", reason: `${spec} was published at ${publishedAt}, before this attempt` };
  }
  const { code } = asObject(view.error);
  if (exit.code === 0 || code === "E404") return { is: "unsure", reason: `the registry does not show ${spec} yet` };
  return { is: "unsure", reason: code ? `npm view failed with ${code}` : describeExit("npm view", exit) };
}
