import type { ServerResponse } from "node:http";
import { describeCause } from "../journal/causes.ts";
import { transportFailure } from "./failure.ts";
import { credentialOf } from "./headers.ts";
import { refuse } from "./refusals.ts";
import type { Relay } from "./relay.ts";
import type { Target } from "./targets.ts";
import type { UpstreamRequest } from "./upstream.ts";

/** Before a cron job, OpenClaw asks for these without a credential, and skips the job unless something answers. */
const PROBE_PATH = /\/(?:models|api\/tags)$/;
const PROBE_ANSWER_MS = 800;

/** Forwards a request that the relay does not understand: once, unread and unchanged. */
export function passThrough(relay: Relay, target: Target, request: UpstreamRequest, response: ServerResponse): void {
  let sent = false;
  const call = relay.send(request, {
    onSent() {
      sent = true;
    },
    onHeaders(status, headers) {
      clearTimeout(probeDeadline);
      response.writeHead(status, { ...headers, ...(status >= 300 && status < 400 && target.relocate(headers)) });
    },
    onData(chunk) {
      if (!response.write(chunk)) call.pause();
    },
    onEnd: () => response.end(),
    onError(error) {
      clearTimeout(probeDeadline);
      const { class: cause, code } = transportFailure(error, sent);
      if (response.headersSent) response.destroy();
      else refuse(response, 502, cause, `${describeCause(cause, "en")} (${code})`);
    },
  });

  const mayBeProbe = request.method === "GET" && PROBE_PATH.test(request.path);
  const hurried = mayBeProbe && (credentialOf(request.headers) === "" || relay.outages.has(target.origin));
  const answerProbe = (): void => {
    call.abort();
    refuse(response, 504, "stall", "the relay is up, but the provider has not answered");
  };
  const probeDeadline = hurried ? setTimeout(answerProbe, PROBE_ANSWER_MS) : undefined;

  response.on("drain", () => call.resume());
  response.on("close", () => {
    clearTimeout(probeDeadline);
    call.abort();
  });
}
