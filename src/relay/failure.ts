import type { FailureClass } from "../journal/event.ts";
import type { Verdict } from "../protocols/errors/classify.ts";

/** Why one attempt failed. */
export interface Failure {
  class: FailureClass;
  verdict: Verdict;
  /** The provider's status, where it reported the error itself. */
  status?: number;
  /** The error rule that matched, or the transport's error code. */
  code?: string;
  /** The wait that the provider asked for. */
  waitMs?: number;
  /** Refused requests may count against the limit that was met. */
  countsRefusals?: boolean;
  /** How long the attempt had been silent when it failed. */
  silentMs?: number;
  /** The provider had begun to generate, so the attempt was paid for. */
  billed?: boolean;
  /** The client may be able to use this reply after all, so it gets it if a second try is no better. */
  mendable?: boolean;
  /** Tells the model what was wrong with its reply. */
  hint?: string;
  /** For `no_finish_reason`: the reply ends as a whole one would. */
  looksWhole?: boolean;
}

/** No other model at the same address would do better. */
export function isHostDown({ class: cause }: Pick<Failure, "class">): boolean {
  return cause === "unreachable" || cause === "certificate";
}

const UNTRUSTED_CERTIFICATE = /CERT_|_CERT\b|UNABLE_TO_(?:VERIFY|GET_ISSUER)|ERR_SSL_WRONG_VERSION_NUMBER/;

/** Every transport error is transient, known or not. */
export function transportFailure(error: unknown, sent: boolean): Failure {
  const { code, cause } = error as { code?: unknown; cause?: { code?: unknown } };
  const name = String(cause?.code ?? code ?? "unknown");
  if (UNTRUSTED_CERTIFICATE.test(name)) return { class: "certificate", verdict: "retry", code: name };
  return { class: sent ? "connection_lost" : "unreachable", verdict: "retry", code: name };
}
