import type { FailureClass } from "../journal/event.ts";
import type { Exchange } from "./exchange.ts";
import type { Reply } from "./wire/wire.ts";

export interface Fault {
  /** What the relay should call it, in a stream. */
  class: FailureClass;
  act(exchange: Exchange): unknown;
}

const HALF_AN_ANSWER = "This is the start of an answer that never gets to its";
const HTML_PAGE =
  "<!DOCTYPE html>\n<html>\n<head><title>502 Bad Gateway</title></head>\n\n<body>Bad Gateway</body>\n</html>\n";
const KEEP_ALIVE_EVERY_MS = 50;

function callIn(
  exchange: Exchange,
  argumentsText = '{"path": "the start of a call that never gets to its end"}',
): Reply {
  return { call: { name: exchange.toolNames[0] ?? "read", argumentsText } };
}

function status(code: number, failureClass: FailureClass, type: string, message: string): Fault {
  return { class: failureClass, act: (exchange) => exchange.refuse(code, type, message) };
}

function sendKeepAlives(exchange: Exchange): void {
  exchange.start();
  const beat = exchange.streamed ? exchange.wire.keepAlive : "\n";
  const timer = setInterval(() => exchange.response.write(beat), KEEP_ALIVE_EVERY_MS);
  exchange.response.on("close", () => clearInterval(timer));
}

async function repeatForEver(exchange: Exchange): Promise<void> {
  const text = "I will check that again. ".repeat(40);
  if (!exchange.streamed) return exchange.answer({ text: text.repeat(40) });
  const { opening, content } = exchange.frames({ text, pieceLength: 25 });
  await exchange.write([...opening, ...content]);
  while (!exchange.response.destroyed) await exchange.write(content.slice(-20));
}

const INTERRUPTIONS = {
  silence: { class: "stall", act: () => {} },
  cut: { class: "connection_lost", act: ({ response }) => response.destroy() },
  eof: { class: "truncated", act: ({ response }) => response.end() },
  error: {
    class: "overloaded",
    act: ({ response, wire }) => response.end(wire.errorFrame("overloaded_error", "Overloaded")),
  },
} satisfies Record<string, Fault>;

function partly(replyOf: (exchange: Exchange) => Reply, interruption: keyof typeof INTERRUPTIONS): Fault {
  const { class: failureClass, act } = INTERRUPTIONS[interruption] as Fault;
  return { class: failureClass, act: (exchange) => exchange.answerPartly(replyOf(exchange)).then(() => act(exchange)) };
}

const textIn = (): Reply => ({ text: HALF_AN_ANSWER });

/** Every way in which the simulated provider can fail a request that has reached it. */
export const FAULTS = {
  reset: { class: "connection_lost", act: ({ response }) => response.socket?.resetAndDestroy() },
  "status-408": status(408, "timeout", "timeout_error", "Request timed out"),
  "status-429": status(429, "rate_limit", "rate_limit_error", "Rate limit reached for requests"),
  "status-500": status(500, "server_error", "api_error", "Internal server error"),
  "status-502-html": { class: "server_error", act: (exchange) => exchange.respond(502, HTML_PAGE) },
  "status-503": status(503, "overloaded", "overloaded_error", "服务器繁忙，请稍后再试"),
  "status-529": status(529, "overloaded", "overloaded_error", "Overloaded"),
  "no-answer": { class: "stall", act: () => {} },
  "headers-then-silence": { class: "stall", act: (exchange) => exchange.start() },
  "keep-alives-only": { class: "stall", act: sendKeepAlives },
  "silence-in-text": partly(textIn, "silence"),
  "cut-in-text": partly(textIn, "cut"),
  "eof-in-text": partly(textIn, "eof"),
  "error-in-text": partly(textIn, "error"),
  "silence-in-call": partly(callIn, "silence"),
  "cut-in-call": partly(callIn, "cut"),
  "eof-in-call": partly(callIn, "eof"),
  "error-in-call": partly(callIn, "error"),
  "error-under-200": status(200, "overloaded", "overloaded_error", "The engine is currently overloaded"),
  "html-under-200": { class: "server_error", act: (exchange) => exchange.respond(200, HTML_PAGE) },
  "no-body": { class: "truncated", act: (exchange) => exchange.write([]).then(() => exchange.response.end()) },
  "empty-reply": { class: "empty_reply", act: (exchange) => exchange.answer({}) },
  "reasoning-only": {
    class: "empty_reply",
    act: (exchange) => exchange.answer({ reasoning: "Let me think it over." }),
  },
  "unclosed-think": {
    class: "empty_reply",
    act: (exchange) => exchange.answer({ text: "<think>Let me think it over." }),
  },
  "bad-arguments": {
    class: "bad_tool_arguments",
    act: (exchange) => exchange.answer(callIn(exchange, '{"path": "not')),
  },
  // Its arguments stop short, so it cannot be repaired.
  "call-as-text": {
    class: "tool_call_as_text",
    act(exchange) {
      const call = `{"name": "${callIn(exchange).call?.name}", "arguments": {"path": "not`;
      return exchange.answer({ text: `Let me look at that.\n<tool_call>\n${call}` });
    },
  },
  "no-finish-reason": { class: "no_finish_reason", act: (exchange) => exchange.answer(textIn(), false) },
  "endless-repetition": { class: "repeated_text", act: repeatForEver },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
