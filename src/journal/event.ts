/** Classes of error that a provider reports itself. */
export type ProviderErrorClass =
  | "rate_limit"
  | "overloaded"
  | "server_error"
  | "timeout"
  | "bad_generation"
  | "auth"
  | "billing"
  | "quota"
  | "model_unavailable"
  | "bad_request"
  | "overflow"
  | "content_policy";

/** Faults of a reply that the provider passed off as sound. */
export type ReplyFault =
  | "truncated"
  | "no_finish_reason"
  | "empty_reply"
  | "bad_tool_arguments"
  | "tool_call_as_text"
  | "missing_tool_call"
  | "repeated_text"
  | "tool_loop";

export type FailureClass =
  ProviderErrorClass | ReplyFault | "unreachable" | "certificate" | "connection_lost" | "stall" | "malformed_reply";

export type RelayAction =
  /** A sound reply was delivered. With `attempt` above 1, the relay saved the request. */
  | "answer"
  | "retry"
  /** A second attempt was started beside a silent one. */
  | "race"
  /** An attempt lost a race and was cancelled. */
  | "drop"
  /** The provider's error went to the client unchanged. */
  | "pass"
  /** OpenClaw was told to try its next key or model. */
  | "hand_over"
  /** Part of the reply was out, so the stream was ended with an error. */
  | "break"
  | "give_up"
  /** A runaway was ended. */
  | "stop"
  /** The client hung up. */
  | "cancel";

/** One decision of the relay. It holds no text from a prompt, a reply or a provider's error, since any may quote a secret. */
export interface JournalEvent {
  at: number;
  /** `drill` marks the relay's decisions on simulated faults. */
  part: "relay" | "drill";
  /** The `traceparent` trace id, or an id of the request's own. */
  run: string;
  /** `provider/model`. */
  model: string;
  class?: FailureClass;
  action: RelayAction;
  attempt: number;
  delayMs?: number;
  detail?: EventDetail;
}

export interface EventDetail {
  /** The provider's HTTP status. */
  status?: number;
  /** The error rule that matched, or the transport's error code. */
  code?: string;
  /** Since the request arrived. */
  elapsedMs?: number;
  /** What a raced attempt cost, estimated at four bytes a token. */
  estimatedTokens?: number;
  /** Whether the plugin had described the run. Absent for clients other than OpenClaw. */
  runKnown?: boolean;
}

/** One step in an operation's history. */
export interface EffectEvent {
  at: number;
  part: "effects";
  /** The operation's id. */
  run: string;
  /** Its state after the step. */
  class: string;
  action: string;
  attempt: number;
  detail: { intent: string; reason?: string; by?: string };
}

/** The owner's answer to a review item. */
export interface ReviewEvent {
  at: number;
  part: "review";
  /** The item's subject. */
  run: string;
  action: "approved" | "rejected";
  detail: { item: number; by: string };
}

/** How a repair ended. */
export interface HealerEvent {
  at: number;
  part: "healer";
  /** The repair's id. */
  run: string;
  /** The fault's case. */
  class: string;
  action: string;
  detail: { kind: string; failure?: string };
}

export type AnyEvent = JournalEvent | EffectEvent | ReviewEvent | HealerEvent;
