// `clawmend uninstall` for someone whose package is gone. It is packed into one file, which setup leaves in the home.
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { exitCodeFor } from "../config/usage-error.ts";
import { uninstall } from "./uninstall.ts";

process.env.CLAWMEND_HOME = dirname(process.argv[1] as string);
try {
  const { values } = parseArgs({
    options: { profile: { type: "string" }, yes: { type: "boolean", short: "y" }, json: { type: "boolean" } },
  });
  await uninstall(values);
} catch (error) {
  const { message, code } = error as NodeJS.ErrnoException;
  const isBadFlag = code?.startsWith("ERR_PARSE_ARGS");
  console.error(isBadFlag ? "Usage: node uninstall.mjs [--profile NAME] [--yes] [--json]" : message);
  process.exitCode = isBadFlag ? 2 : exitCodeFor(error);
}
