import { vi } from "vitest";

/** Sends one conversation, a tool round and a follow-up, and returns what the vendor received and what it cost. */
export async function converse(gateway, vendors, model) {
  const key = `agent:main:${model.replace(/\W/g, "-").toLowerCase()}`;
  await gateway.call("sessions.reset", { key });
  await gateway.call("sessions.patch", { key, model });
  for (const message of ["ping", "again"]) {
    const { runId } = await gateway.call("chat.send", {
      sessionKey: key,
      message,
      idempotencyKey: crypto.randomUUID(),
    });
    const end = await gateway.eventOf(
      "chat",
      (event) => event.runId === runId && ["final", "error", "aborted"].includes(event.state),
    );
    if (end.state !== "final") throw new Error(`${key}: ${end.errorMessage ?? end.state}`);
  }
  const { messages, sessionInfo } = await gateway.call("chat.history", { sessionKey: key });
  const { cost, usage } = messages.at(-1);
  return {
    requests: vendors.takeRequests().map(comparable),
    cost: usage?.cost ?? cost,
    contextTokens: sessionInfo.contextTokens,
  };
}

/** The client's own timeout is raised on purpose, and the relay asks for replies uncompressed. */
const OWN_TO_THE_HOP = ["connection", "content-length", "accept-encoding", "x-stainless-timeout"];

/** Takes out what differs between any two runs: ids and clocks. */
function comparable({ url, headers, body }) {
  const kept = Object.entries(headers).filter(([name]) => !OWN_TO_THE_HOP.includes(name));
  return JSON.parse(
    JSON.stringify({ url, headers: Object.fromEntries(kept), body })
      .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(:\d+)?/g, "UUID")
      .replace(/00-[0-9a-f]{32}-[0-9a-f]{16}-01/g, "TRACE")
      .replace(/\w{3} \d{4}-\d\d-\d\d \d\d:\d\d|(?<=Current date: )[\d-]+/g, "NOW"),
  );
}

/** Resolves once the running gateway has taken up the config file as it is now. */
export async function reloaded(gateway, change) {
  const applied = async () => (await gateway.call("config.get")).appliedConfigHash;
  const before = await applied();
  await change();
  await vi.waitUntil(
    async () => {
      const { appliedConfigHash, configRevisionHash } = await gateway.call("config.get");
      return appliedConfigHash !== before && appliedConfigHash === configRevisionHash;
    },
    { timeout: 120_000, interval: 500 },
  );
}
