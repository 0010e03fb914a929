import { formatDuration } from "../config/duration.ts";
import { shortId } from "../store/operations.ts";
import type { AnyEvent, EventDetail, JournalEvent } from "./event.ts";

const RUN_ID_SHOWN = 8;

type Fields = Record<string, string | number | undefined>;

export function formatEvent(event: AnyEvent): string {
  const shown = Object.entries(fieldsOf(event)).filter(([, value]) => value !== undefined);
  const fields = shown.map(([name, value]) => `${name}=${value}`).join(" ");
  // A model's name comes from a request, and must not steer the terminal or forge a line.
  return `${new Date(event.at).toISOString()} ${event.part} ${fields}`.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?");
}

export function fieldsOf(event: AnyEvent): Fields {
  switch (event.part) {
    case "effects": {
      const { run, class: state, action, attempt, detail } = event;
      const { intent, by, reason } = detail ?? {};
      return { run: shortId(run), intent, action, state, attempt, by, reason: reason && JSON.stringify(reason) };
    }
    case "review":
      return { run: shortId(event.run), item: event.detail?.item, action: event.action, by: event.detail?.by };
    case "healer": {
      const { kind, failure } = event.detail ?? {};
      return {
        run: event.run,
        case: event.class,
        action: event.action,
        kind,
        failure: failure && JSON.stringify(failure),
      };
    }
    case "guard":
      return { run: event.run, class: event.class, action: event.action, ...event.detail };
    default:
      return relayFields(event);
  }
}

function relayFields({ run, model, class: cause, action, attempt, delayMs, detail = {} }: JournalEvent): Fields {
  return {
    run: run.slice(0, RUN_ID_SHOWN),
    model,
    class: cause,
    action,
    attempt,
    delay: delayMs === undefined ? undefined : formatDuration(delayMs).replace(" ", ""),
    status: detail.status,
    code: detail.code,
    repairs: detail.repairs?.join(),
    contract: detail.contract,
    rules: detail.rules?.join(),
    agrees: detail.agrees?.toString(),
    confidence: detail.confidence?.toFixed(2),
    to: detail.to,
    item: detail.item,
    tokens: tokensShown(detail),
    total: detail.totalTokens,
    prompt: detail.prompt && JSON.stringify(detail.prompt),
  };
}

function tokensShown({ tokens, estimatedTokens }: EventDetail): string | undefined {
  if (tokens) return `${tokens.estimated ? "~" : ""}${tokens.input}+${tokens.output}`;
  return estimatedTokens ? `~${estimatedTokens}` : undefined;
}
