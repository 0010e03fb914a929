import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, type ProcessId } from "../../system/processes.ts";
import { Refusal } from "../../system/refusal.ts";
import type { Ward } from "../patient.ts";
import { readLock } from "./lock.ts";

const POLL_MS = 100;
const DYING_MS = 10_000;

/** SIGTERM, then SIGKILL unless it ends in time. `isWindingUp` extends that time for as long as it holds. */
export async function endGateway(
  ward: Ward,
  gateway: ProcessId,
  graceMs: number,
  isWindingUp: () => Promise<boolean>,
): Promise<void> {
  async function signal(name: NodeJS.Signals): Promise<void> {
    // Proved afresh before each signal, since a pid can be given to another process.
    const lock = await readLock(ward.install);
    if (lock?.role !== "gateway" || lock.holder?.pid !== gateway.pid || !isAlive(gateway)) return;
    try {
      process.kill(gateway.pid, name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ESRCH") return;
      throw new Refusal(
        `The gateway (pid ${gateway.pid}) belongs to another user, who has to end it.`,
        `网关（pid ${gateway.pid}）属于其他用户，须由该用户结束。`,
      );
    }
  }
  async function endsWithin(ms: number): Promise<boolean> {
    for (let waited = 0; waited < ms && isAlive(gateway); waited += POLL_MS) await sleep(POLL_MS);
    return !isAlive(gateway);
  }

  await signal("SIGTERM");
  // A suspended process takes the signal once it runs, and then stops cleanly.
  if (process.platform !== "win32") await signal("SIGCONT");
  do if (await endsWithin(graceMs)) return;
  while (await isWindingUp());
  await signal("SIGKILL");
  if (!(await endsWithin(DYING_MS)) && (await readLock(ward.install))?.holder?.pid === gateway.pid) {
    throw new Refusal(
      `The gateway (pid ${gateway.pid}) outlived SIGKILL. It may be stuck on a disk or a network share.`,
      `网关（pid ${gateway.pid}）在 SIGKILL 之后仍未退出，可能卡在磁盘或网络共享上。`,
    );
  }
}
