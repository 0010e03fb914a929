import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";

/** Talks to a gateway as its web chat does. Far cheaper than one `openclaw` process a turn. */
export async function connectGateway(port) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const frames = new EventEmitter().setMaxListeners(0);
  const events = [];
  socket.onmessage = ({ data }) => {
    const frame = JSON.parse(data);
    if (frame.type === "event") events.push({ ...frame, at: Date.now() });
    frames.emit(frame.type === "res" ? frame.id : frame.event, frame);
  };
  socket.onclose = ({ code, reason }) => {
    if (frames.listenerCount("error") > 0) frames.emit("error", new Error(`The gateway hung up: ${code} ${reason}`));
  };

  async function call(method, params = {}) {
    const id = randomUUID();
    socket.send(JSON.stringify({ type: "req", id, method, params }));
    const [{ ok, payload, error }] = await once(frames, id);
    if (!ok) throw new Error(`${method}: ${JSON.stringify(error)}`);
    return payload;
  }

  /** The first event, past or future, whose payload matches. */
  async function eventOf(name, matches) {
    for (;;) {
      const found = events.find(({ event, payload }) => event === name && matches(payload));
      if (found) return found.payload;
      await once(frames, name);
    }
  }

  await once(frames, "connect.challenge");
  await call("connect", {
    minProtocol: 4,
    maxProtocol: 4,
    client: { id: "gateway-client", version: "0", platform: process.platform, mode: "backend" },
    role: "operator",
    caps: ["exec-approvals"],
    scopes: ["operator.admin", "operator.read", "operator.write", "operator.approvals"],
    auth: { token: "test" },
  });
  return { call, events, eventOf, close: () => socket.close() };
}
