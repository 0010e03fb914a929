import { setTimeout as sleep } from "node:timers/promises";
import type { HostConfig, Runtime } from "./host.ts";

/** `HEALTH_PATH` of config/routes.ts, whose own imports would slow the gateway's start. */
const HEALTH_PATH = "/_clawmend/health";
const CHECK_EVERY_MS = 1000;
const CHECK_TIMEOUT_MS = 3000;
const AFTER_FAILURE_MS = 30_000;

/**
 * Cron skips a job whose loopback provider does not answer, without starting its `localService`, and remembers that
 * for five minutes. So the relay has to be up before any job is due. Resolves after the first check.
 */
export async function keepRelay(runtime: Runtime, signal: AbortSignal, warn: (error: unknown) => void): Promise<void> {
  async function check(): Promise<number> {
    try {
      await startIfDown(runtime, signal);
      return CHECK_EVERY_MS;
    } catch (error) {
      if (!signal.aborted) warn(error);
      return AFTER_FAILURE_MS;
    }
  }
  async function keepChecking(firstWaitMs: number): Promise<void> {
    for (let waitMs = firstWaitMs; !signal.aborted; waitMs = await check()) {
      await sleep(waitMs, undefined, { signal, ref: false });
    }
  }
  keepChecking(await check()).catch(() => {});
}

async function startIfDown(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const routed = routedProvider(runtime.config.current());
  // OpenClaw kills a service that is slow to answer its probe, so it is asked only after ours has failed.
  if (!routed || (await answers(routed.healthUrl)) || signal.aborted) return;
  const { providerId, baseUrl } = routed;
  (await runtime.llm.acquireLocalService({ providerId, baseUrl }))?.release();
}

/** One relay serves every route, so any of them will do. */
function routedProvider(config: HostConfig): { providerId: string; baseUrl: string; healthUrl: string } | undefined {
  for (const [providerId, { baseUrl, localService }] of Object.entries(config.models?.providers ?? {})) {
    const healthUrl = localService?.healthUrl;
    // Where only models have a `baseUrl`, OpenClaw accepts any loopback address for the provider.
    if (healthUrl?.endsWith(HEALTH_PATH)) return { providerId, baseUrl: baseUrl || healthUrl, healthUrl };
  }
  return undefined;
}

/** Any server may answer 200, and OpenClaw would take it for the relay. All that we can do is say so. */
async function answers(url: string): Promise<boolean> {
  const body = await fetch(url, { signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) })
    .then(async (response) => ({ ok: response.ok, text: await response.text() }))
    .catch(() => undefined);
  if (body?.ok && !body.text.includes('"service":"clawmend"')) {
    throw new Error(`another program listens on ${new URL(url).host}`);
  }
  return body?.ok === true;
}
