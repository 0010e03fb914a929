import { releaseWarning } from "./fits-release.ts";
import type { SetupPlan } from "./plan.ts";
import { PACKAGE_ROOT } from "./plugin.ts";

/** What will not work, or not last, once the plan is applied. */
export function warningsOf({ release, pluginBarred }: SetupPlan): string[] {
  return [
    releaseWarning(release),
    pluginBarred &&
      `The plugin stays off, since ${pluginBarred}. Without it, cron skips jobs until a turn has started the relay.`,
    /[\\/]_npx[\\/]/.test(PACKAGE_ROOT) &&
      "This clawmend runs from npx's cache, which npm may clear. Install it with npm install -g, and run setup again.",
  ].filter((warning) => typeof warning === "string");
}
