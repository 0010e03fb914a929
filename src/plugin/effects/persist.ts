import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "../../system/time.ts";

const RETRY_MS = 250;
const PATIENCE_MS = DAY_MS;

/** Waits out a full disk or an outage, for a record that only this process can make. Never rejects. */
export async function persist(
  work: () => Promise<void>,
  warn: (error: unknown) => void,
  mayPass: (error: unknown) => boolean = () => true,
): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
    try {
      return await work();
    } catch (error) {
      warn(error);
      if (!mayPass(error)) return;
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }
}
