import { randomUUID } from "node:crypto";

export const ANSWER = "The whole answer, from start to end.";
export const SOUND = { text: ANSWER };

const ENDS = ["final", "error", "aborted"];

export function textOf(message) {
  const content = message?.content ?? [];
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");
}

export function newSession() {
  return `agent:main:${randomUUID()}`;
}

/** One web chat turn. Naming a `model` pins the session to it, which leaves the turn with no fallback. */
export async function chat(gateway, { model, message = "Please answer this.", sessionKey = newSession(), timeoutMs }) {
  if (model) await gateway.call("sessions.patch", { key: sessionKey, model });
  const { runId } = await gateway.call("chat.send", { sessionKey, message, timeoutMs, idempotencyKey: randomUUID() });
  const end = await gateway.eventOf("chat", (event) => event.runId === runId && ENDS.includes(event.state));
  return { ok: end.state === "final", text: end.errorMessage ?? textOf(end.message), sessionKey, endedAt: Date.now() };
}

/** The first run of a one-shot cron job that is due now. */
export async function runJob(gateway, { name = randomUUID(), delivery = { mode: "none" }, ...payload }) {
  const { id } = await gateway.call("cron.add", {
    name,
    schedule: { kind: "at", at: new Date().toISOString() },
    sessionTarget: "isolated",
    wakeMode: "now",
    payload: { kind: "agentTurn", message: "Please answer this.", fallbacks: [], ...payload },
    delivery,
  });
  const end = await gateway.eventOf("cron", (event) => event.jobId === id && event.action === "finished");
  // The agent's turn ends seconds before the scheduler has filed the result.
  const turnEnd = gateway.events.find(
    ({ event, payload }) => event === "chat" && payload.sessionKey === end.sessionKey && ENDS.includes(payload.state),
  );
  // A retry of the job would add requests to the count.
  await gateway.call("cron.remove", { id }).catch(() => {});
  return {
    ok: end.status === "ok",
    text: end.error ?? end.summary,
    sessionKey: end.sessionKey,
    willRunAgain: end.nextRunAtMs !== undefined,
    endedAt: turnEnd?.at ?? Date.now(),
  };
}
