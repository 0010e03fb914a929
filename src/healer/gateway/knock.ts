import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { asArray, asObject, type JsonObject, parseJson } from "../../protocols/json.ts";

const LONGEST_BODY = 65_536;
const TICK_MS = 50;

export type Answer =
  | { is: "refused" | "silence" }
  /** Not as a gateway would. With `isHangUp`, it closed the connection without a word. */
  | { is: "stranger"; isHangUp?: boolean }
  | { is: "gateway"; phase: "starting" | "draining" | "started"; readiness: Readiness };

interface Readiness {
  isReady: boolean;
  /** Channels, or parts such as `state-database`. */
  failing: string[];
  /** Channels that it has chosen not to start. */
  suppressed: string[];
}

/** Asks the health endpoints. A gateway that runs on an older config may not speak the scheme of the present one. */
export async function knock(port: number, isTls: boolean, withinMs: number): Promise<Answer> {
  const giveUp = new AbortController();
  // Counted in ticks, so that time in which this process was itself busy or asleep is not held against the gateway.
  let ticksLeft = withinMs / TICK_MS;
  const timer = setInterval(() => --ticksLeft <= 0 && giveUp.abort(), TICK_MS);
  try {
    const first = await ask(port, isTls, giveUp.signal);
    const second = first.is === "stranger" ? await ask(port, !isTls, giveUp.signal) : undefined;
    return second?.is === "gateway" ? second : first;
  } finally {
    clearInterval(timer);
    giveUp.abort();
  }
}

/** One request in place of a knock's two. Anything but a yes in time is a no. */
export async function saysReady(port: number, isTls: boolean, withinMs: number): Promise<boolean> {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), withinMs);
  const body = await readJson(port, isTls, "/readyz", giveUp.signal).catch(() => undefined);
  clearTimeout(timer);
  return body?.ready === true;
}

async function ask(port: number, isTls: boolean, signal: AbortSignal): Promise<Answer> {
  const read = (path: string): Promise<JsonObject> => readJson(port, isTls, path, signal);
  try {
    const [health, ready] = await Promise.all([read("/healthz"), read("/readyz")]);
    if (health.ok !== true || health.status !== "live" || typeof ready.ready !== "boolean") return { is: "stranger" };
    const { status } = ready.ready ? { status: "started" } : await read("/startupz");
    const failing = failingIn(ready);
    const suppressed = asArray(ready.suppressed).map(String);
    const phase = status === "starting" || status === "draining" ? status : "started";
    return { is: "gateway", phase, readiness: { isReady: ready.ready, failing, suppressed } };
  } catch (error) {
    if (signal.aborted) return { is: "silence" };
    const { syscall, code } = error as NodeJS.ErrnoException;
    const isHangUp = code === "ECONNRESET";
    return syscall === "connect" && !isHangUp ? { is: "refused" } : { is: "stranger", isHangUp };
  }
}

async function readJson(port: number, isTls: boolean, path: string, signal: AbortSignal): Promise<JsonObject> {
  const request = isTls ? (await import("node:https")).get : get;
  // An agent of its own, so that no proxy applies. The certificate is often self-made, and nothing secret is sent.
  const sent = request({ host: "127.0.0.1", port, path, agent: false, signal, rejectUnauthorized: false } as object);
  sent.on("error", () => {});
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  let body = "";
  for await (const chunk of response) {
    body += chunk;
    if (body.length > LONGEST_BODY) break;
  }
  return asObject(parseJson(body));
}

/** OpenClaw says `plugin-reload` both of a reload under way and of one that it has given up on. */
function failingIn({ failing, pluginReload }: JsonObject): string[] {
  const { phase, pluginIds } = asObject(pluginReload);
  if (phase === "failed") return [`plugin-reload failed (${asArray(pluginIds).join(", ")})`];
  return asArray(failing).map(String);
}
