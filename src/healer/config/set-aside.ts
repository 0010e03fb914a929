import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readTextFile } from "../../config/text-file.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { loadDocument } from "../../openclaw/config/document.ts";
import { DAY_MS, MINUTE_MS } from "../../system/time.ts";
import type { Patient } from "../patient.ts";
import { edited } from "./edits.ts";
import { hasMode, type Snapshot } from "./snapshots.ts";

/** An owner who has lived with the backup for longer has accepted it. */
const LATELY_MS = DAY_MS;
const SAME_MOMENT_MS = MINUTE_MS;

export interface SetAside {
  file: string;
  /** With the `gateway.mode` that it lacked, if that is all that OpenClaw can have held against it. */
  completed?: Snapshot;
}

/**
 * At a start, OpenClaw puts its `.bak` in place of a config that has lost its `gateway.mode`, its `meta` or half of its
 * size. This is what it took away, if nothing has been edited since.
 */
export function setAsideConfig({ install: { configFile }, config }: Patient): SetAside | undefined {
  return attempt(() => {
    const prefix = `${basename(configFile)}.clobbered.`;
    const id = readdirSync(dirname(configFile))
      .filter((name) => name.startsWith(prefix))
      .sort()
      .at(-1);
    if (!id || !config) return undefined;
    const file = join(dirname(configFile), id);
    const [at, backup] = [statSync(file).mtimeMs, readTextFile(`${configFile}.bak`)];
    const isLate = Date.now() - at < LATELY_MS && Math.abs(statSync(configFile).mtimeMs - at) < SAME_MOMENT_MS;
    if (!isLate || config.texts.get(config.root) !== backup) return undefined;

    const text = readTextFile(file);
    const own = loadDocument(configFile, new Map([[configFile, text]]));
    const isWhole = Buffer.byteLength(text) * 2 >= Buffer.byteLength(backup) && (own.data.meta || !config.data.meta);
    if (!isWhole || hasMode(own)) return { file };
    const value = (config.data.gateway as { mode: string }).mode;
    return { file, completed: { id, at, config: edited(own, { do: "config.set", path: ["gateway", "mode"], value }) } };
  });
}
