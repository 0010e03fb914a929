import { wordSet } from "../../effects/recognise/word-list.ts";
import type { Write } from "../../effects/write.ts";
import { asString } from "../../protocols/json.ts";
import type { ToolCallEvent } from "../host.ts";

const CHANGES_NOTHING = wordSet(
  "read ls find glob grep process web_fetch web_search x_search memory_get memory_search view_image pdf message",
);
const EDITS = wordSet("write edit apply_patch");
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|c|cc|cpp|swift|exs?|vue|svelte|sql|prisma)$/i;
const LOOPBACK_URL = /^(?:https?:\/\/)?(?:127\.0\.0\.1|localhost|\[::1\]|0\.0\.0\.0)(?:[:/]|$)/;

/** Whether a deployment that comes after this call may differ from one before it. */
export function mayChangeFiles({ toolName }: ToolCallEvent): boolean {
  return !CHANGES_NOTHING.has(toolName);
}

export function editsCode({ toolName, params, derivedPaths = [] }: ToolCallEvent): boolean {
  return (
    EDITS.has(toolName) &&
    [asString(params.path ?? params.file_path), ...derivedPaths].some((path) => SOURCE_FILE.test(path))
  );
}

/** Once code has been edited, a request to this machine is a developer's test: it fails, is mended and is repeated. */
export function isLocalTest({ intent, target, lookup, key }: Write): boolean {
  return intent.startsWith("http.") && !lookup && !key && LOOPBACK_URL.test(target);
}
