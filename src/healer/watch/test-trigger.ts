import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../../config/duration.ts";
import type { Words } from "../../journal/causes.ts";
import type { Ward } from "../patient.ts";
import { watchFolder } from "./folder.ts";
import { leaveNote } from "./inbox.ts";
import { isWatched } from "./lock.ts";
import { logFile } from "./log.ts";
import { type Memory, readMemory } from "./memory.ts";

const TAKEN_WITHIN_MS = 15_000;
const HEALED_WITHIN_MS = 120_000;

export interface TriggerTest {
  ok: boolean;
  steps: { ok: boolean; text: Words }[];
}

/** Sends a trigger the way the plugin does. The running `watch` answers by repairing a scratch install. */
export async function testTrigger({ home, install, settings }: Ward): Promise<TriggerTest> {
  const folder = watchFolder(home, install.stateDir);
  const log = logFile(folder);
  const id = randomUUID();
  const steps: TriggerTest["steps"] = [];
  const passed = (en: string, zh: string): number => steps.push({ ok: true, text: { en, zh } });
  const failed = (en: string, zh: string): TriggerTest => ({
    ok: false,
    steps: [...steps, { ok: false, text: { en, zh } }],
  });

  async function answer(withinMs: number, isDone: boolean): Promise<Memory["test"]> {
    for (const end = performance.now() + withinMs; performance.now() < end; await sleep(100)) {
      const { test } = readMemory(folder);
      if (test?.id === id && (test.isDone || !isDone)) return test;
    }
    return undefined;
  }

  if (!isWatched(folder)) {
    return failed(
      "No `clawmend watch` is running for this install, so no fault would be noticed. Run `clawmend setup` to install it as a service, or run `clawmend watch`.",
      "此安装没有正在运行的 `clawmend watch`，故障不会被发现。请运行 `clawmend setup` 将它安装为服务，或直接运行 `clawmend watch`。",
    );
  }
  passed("`clawmend watch` is running.", "`clawmend watch` 正在运行。");

  const sentAt = performance.now();
  leaveNote(folder, { kind: "test", text: id });
  if (!(await answer(TAKEN_WITHIN_MS, false))) {
    return failed(`It did not answer the trigger. See ${log}.`, `它没有响应触发信号。请查看 ${log}。`);
  }
  const took = formatDuration(performance.now() - sentAt);
  passed(`The trigger reached it in ${took}.`, `触发信号已送达，用时 ${took}。`);

  const { error } = (await answer(HEALED_WITHIN_MS, true)) ?? { error: `no answer, see ${log}` };
  if (error) return failed(`It could not repair a scratch install: ${error}`, `它未能修复临时安装：${error}`);
  passed(
    "It repaired a broken config in a scratch install. Yours was not touched.",
    "它修复了临时安装中损坏的配置。你的安装未被改动。",
  );
  if (!settings.auto_heal) {
    passed(
      "`healer.auto_heal` is false, so a real fault is only diagnosed.",
      "`healer.auto_heal` 为 false，真实故障只会被诊断，不会被修复。",
    );
  }
  return { ok: true, steps };
}
