import { wrapped } from "./agent.ts";
import { connectGateway } from "./gateway-client.ts";
import { chat, SOUND, textOf } from "./turns.ts";

const ASK = "Hand this to a subagent.";

/** A simulated model that spawns a subagent when asked to, and then repeats what the tool said. */
export function delegating({ body: { messages } }) {
  if (!messages.some((message) => message.role === "user" && textOf(message).includes(ASK))) return SOUND;
  const result = messages.findLast(({ role }) => role === "tool");
  if (result) return { text: textOf(result) };
  // A message at its end would start another turn, in the midst of the next test.
  const { name, args } = wrapped("sessions_spawn", { task: "Please answer this.", expectsCompletionMessage: false });
  return { call: { name, argumentsText: JSON.stringify(args) } };
}

/** Has the agent spawn a subagent. Returns the subagent's answer, or why there is none. */
export async function spawnSubagent({ port }) {
  const gateway = await connectGateway(port);
  try {
    const { text } = await chat(gateway, { message: ASK });
    const { runId, error } = JSON.parse(text).result.details;
    if (!runId) return error;
    const end = await gateway.call("agent.wait", { runId, timeoutMs: 180_000 });
    return end.terminalReply?.text ?? JSON.stringify(end);
  } finally {
    gateway.close();
  }
}
