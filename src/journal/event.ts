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
  | "tool_loop"
  | "invalid_output";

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
  | "cancel"
  /** A reply was repaired in place. */
  | "repair"
  /** An output broke its contract. */
  | "reject"
  /** The model was told what was wrong, and asked again. */
  | "correct"
  /** A model answered a question of ours. */
  | "ask"
  /** A model's second opinion was compared with the output. */
  | "cross_check"
  /** The relay turned to another model itself. */
  | "switch"
  /** An output was held for the owner. */
  | "review";

/**
 * One decision of the relay. A prompt, a reply or a provider's error may quote a secret, so it holds none of their text
 * but the redacted values that a correction names.
 */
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
  /** What the attempt cost. `estimated`: the provider gave no count. */
  tokens?: { input: number; output: number; estimated?: boolean };
  /** What the request cost in all, where that is more than this attempt. */
  totalTokens?: number;
  repairs?: string[];
  contract?: string;
  /** Each as `field:rule`. */
  rules?: string[];
  /** The words of a correction. */
  prompt?: string;
  agrees?: boolean;
  confidence?: number;
  /** The model that is turned to. */
  to?: string;
  /** The review item. */
  item?: number;
}

export function tokensOf({ tokens, estimatedTokens = 0 }: EventDetail = {}): number {
  return tokens ? tokens.input + tokens.output : estimatedTokens;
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

/** The owner's answer to a review item, or the end of an accepted output's way back to its work. */
export interface ReviewEvent {
  at: number;
  part: "review";
  /** The item's subject. */
  run: string;
  action: "approved" | "rejected" | "resumed" | "not_resumed";
  detail: { item: number; by?: string };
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

/** One decision on a delete, an overwrite or a gated send. It names no file. */
export interface GuardEvent {
  at: number;
  part: "guard";
  /** The trash entry, or the review item's subject. */
  run: string;
  class: "delete" | "overwrite" | "send";
  /** `keep`: copied to the trash and let through. `allow`: let through on an approval. `refuse`: on a rejection. */
  action: "keep" | "hold" | "allow" | "refuse" | "restore" | "discard";
  detail: { item?: number; files?: number; bytes?: number };
}

export type AnyEvent = JournalEvent | EffectEvent | ReviewEvent | HealerEvent | GuardEvent;
