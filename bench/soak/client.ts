import { request } from "node:http";
import { READ_TOOL } from "../../src/drill/ask.ts";
import { WIRES } from "../../src/drill/wire/wires.ts";

/** Long enough to reach into retries and silences. */
const LONGEST_WAIT_MS = 1200;
const LONGEST_READ_BYTES = 2000;

/** Asks once, and hangs up where the turn's plan says or when its patience ends. */
export function askTurn(origin, agent, turn, patienceMs) {
  const { protocol, model, stream, mark, traceId, hangUp } = turn;
  const sent = Buffer.from(JSON.stringify({ model, stream, ...WIRES[protocol].request(mark, [READ_TOOL]) }));
  const headers = { "content-type": "application/json", "content-length": sent.length };
  if (traceId) headers.traceparent = `00-${traceId}-00f067aa0ba902b7-01`;

  return new Promise((resolve) => {
    const heard = { status: undefined, body: "", broken: true, left: undefined };
    const outgoing = request(origin + WIRES[protocol].path, { method: "POST", agent, headers });
    function leave(why) {
      heard.left = why;
      outgoing.destroy();
    }
    const timers = [setTimeout(leave, patienceMs, "waited")];
    function end() {
      timers.forEach(clearTimeout);
      resolve(heard);
    }
    outgoing.on("error", () => heard.status ?? end());
    outgoing.on("response", (response) => {
      heard.status = response.statusCode;
      response.setEncoding("utf8").on("data", (chunk) => {
        heard.body += chunk;
        if (hangUp?.at === "reply" && heard.body.length > hangUp.share * LONGEST_READ_BYTES) leave("left");
      });
      response.on("close", () => {
        // Hanging up discards what has come but is not read yet.
        heard.broken = !response.complete || heard.left !== undefined;
        end();
      });
    });
    if (hangUp?.at === "wait") timers.push(setTimeout(leave, hangUp.share ** 3 * LONGEST_WAIT_MS, "left"));
    if (hangUp?.at === "upload") outgoing.write(sent.subarray(0, hangUp.share * sent.length), () => leave("left"));
    else outgoing.end(sent);
  });
}
