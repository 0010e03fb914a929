import { existsSync, mkdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../../../openclaw/attempt.ts";
import { withUserBus } from "../../../openclaw/service/systemd.ts";
import { commandLine } from "../../../system/command-line.ts";
import { type Runner, runnerWith } from "../../../system/run-program.ts";
import { writeWhole } from "../../../system/write-whole.ts";
import { watchFolder } from "../folder.ts";
import { leaveNote } from "../inbox.ts";
import { isWatched } from "../lock.ts";
import { defineService, type Place } from "./definition.ts";
import { LAUNCHD } from "./launchd.ts";
import type { Call, Manager } from "./manager.ts";
import { SYSTEMD } from "./systemd.ts";
import { TASK_SCHEDULER } from "./task-scheduler.ts";

const MANAGERS: Partial<Record<NodeJS.Platform, Manager>> = { linux: SYSTEMD, darwin: LAUNCHD, win32: TASK_SCHEDULER };
const CALL_MS = 60_000;
const QUIT_WITHIN_MS = 15_000;

/** The user service that runs `watch` for one install, whether or not it is installed. */
export interface WatchService {
  manager: string;
  name: string;
  file: string;
  /** Has OpenClaw's own service run us before each start. Only some managers allow one. */
  hookFile(): string | undefined;
  isInstalled(): boolean;
  /** Whether it is installed just as it would be now. */
  isCurrent(): boolean;
  isUsable(): Promise<boolean>;
  /** Also starts it, in place of any `watch` that runs. Throws with the manager's reason. */
  install(): Promise<void>;
  remove(): Promise<void>;
}

export function watchService(
  place: Place,
  run: Runner = runnerWith(withUserBus(place.env)),
  platform = process.platform,
): WatchService | undefined {
  const manager = MANAGERS[platform];
  if (!manager) return undefined;
  const definition = defineService(place);
  const { name } = definition;
  const file = manager.file(name, place);
  const variablesFile = manager.variablesFile?.(file);
  const { hook } = manager;
  const hookFile = (): string | undefined => hook?.file(name, place);

  const contents = (): [string, Buffer][] => {
    const all: [string | undefined, Buffer | undefined][] = [
      [variablesFile, Buffer.from(JSON.stringify(definition.env))],
      [file, manager.render(definition, file)],
      [hookFile(), hook?.render(definition)],
    ];
    return all.filter((entry): entry is [string, Buffer] => entry[0] !== undefined);
  };

  async function removeFiles(): Promise<void> {
    const hooks = hook?.installed(name, place) ?? [];
    for (const path of [file, variablesFile, ...hooks]) if (path) rmSync(path, { force: true });
    // The folder stays if the owner has a file in it.
    for (const path of hooks) attempt(() => rmdirSync(dirname(path)));
    if (hook && hooks.length > 0) await call([{ ...hook.reload, mayFail: true }]);
  }

  async function call(calls: Call[]): Promise<void> {
    for (const { argv, mayFail } of calls) {
      const { code, stderr } = await run(argv[0], argv.slice(1), CALL_MS);
      if (code !== 0 && !mayFail)
        throw new Error(`${commandLine(argv)} failed: ${stderr.trim() || "no reason was given"}`);
    }
  }

  return {
    manager: manager.name,
    name,
    file,
    hookFile,
    isInstalled: () => existsSync(file),
    isCurrent: () =>
      existsSync(file) && contents().every(([path, bytes]) => existsSync(path) && readFileSync(path).equals(bytes)),
    isUsable: () => manager.isUsable(place, run),
    async install() {
      await endWatch(place);
      for (const [path, bytes] of contents()) {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        // A proxy's address may hold a password.
        writeWhole(path, bytes, { mode: 0o600 });
      }
      await call(manager.install(name, file)).catch(async (error) => {
        await removeFiles();
        throw error;
      });
    },
    async remove() {
      if (await manager.isUsable(place, run)) await call(manager.remove(name));
      await removeFiles();
    },
  };
}

/** Asks a running `watch` to end, however it was started. It leaves the gateway running. */
export async function endWatch({ home, install }: Place): Promise<void> {
  const folder = watchFolder(home, install.stateDir);
  if (!isWatched(folder)) return;
  leaveNote(folder, { kind: "quit", text: "" });
  for (const end = performance.now() + QUIT_WITHIN_MS; isWatched(folder); await sleep(100)) {
    if (performance.now() > end) throw new Error("the running `clawmend watch` did not end when it was asked to");
  }
}
