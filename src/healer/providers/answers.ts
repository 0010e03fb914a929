import type { UserErrorRule } from "../../config/schema.ts";
import { classifyError } from "../../protocols/errors/classify.ts";
import { asArray, asObject, asString, parseJson } from "../../protocols/json.ts";
import { type Endpoint, modelIdOf } from "./endpoints.ts";
import type { Question } from "./questions.ts";
import type { Answer } from "./request.ts";
import { kindOfFailure, type Trouble } from "./trouble.ts";

/** These come from the key or its account, and so hold for a turn too. Other refusals may be the list's own. */
const REFUSES_EVERYTHING = ["bad_key", "account_barred", "region"];

/** What an answer to a free request says of the provider's turns. Often that is nothing. */
export function readAnswer(
  answer: Answer,
  { url, isSpent }: Question,
  endpoint: Endpoint,
  rules: readonly UserErrorRule[],
): Trouble | undefined {
  const { status, headers, body } = answer;
  const seen = `HTTP ${status}`;
  const data = asObject(parseJson(body));
  if (status >= 300 && status < 400) {
    const leaves = URL.parse(headers.location ?? "", url.href)?.origin !== url.origin;
    return leaves ? { kind: "not_api", seen, isDoubtful: true } : undefined;
  }
  // MiniMax and Zhipu report errors under 200.
  const claimsError = data.error || asObject(data.base_resp).status_code || data.success === false;
  if (status < 300 && !claimsError) {
    if (/html/.test(headers["content-type"] ?? "") && /^\s*</.test(body)) {
      return { kind: "not_api", seen, isDoubtful: true };
    }
    return isSpent?.(data) ? { kind: "no_credit", seen: url.pathname } : undefined;
  }
  if (status === 404 || status === 405 || status === 501) return undefined;
  // Anthropic's whole answer to a country that it does not serve.
  if (status === 403 && asObject(data.error).message === "Request not allowed") return { kind: "region", seen };

  const { class: failure, rule, waitMs } = classifyError({ ...answer, host: url.hostname }, rules, Date.now());
  const kind = kindOfFailure(failure, rule);
  if (failure === "auth" && !REFUSES_EVERYTHING.includes(rule)) {
    // A restricted key may be barred from the list alone.
    if (rule !== "status_unauthorized" || /scope|permission/i.test(body)) return undefined;
    const mayHaveNoList = endpoint.api === "anthropic-messages" && url.hostname !== "api.anthropic.com";
    return { kind: "key_rejected", seen, isDoubtful: mayHaveNoList };
  }
  // Many servers answer 500 to a path that they lack.
  if (kind === "outage") return status >= 500 ? { kind, seen, isDoubtful: status === 500 } : undefined;
  return kind && failure !== "model_unavailable" && failure !== "bad_request" ? { kind, seen, waitMs } : undefined;
}

/** Only Ollama's list is all that it serves. Other providers also take names that they do not list. */
export function unlistedModel({ status, body }: Answer, ref: string, { api }: Endpoint): Trouble | undefined {
  const { data, models, has_more, nextPageToken } = asObject(parseJson(body));
  const rows = data ?? models;
  const id = modelIdOf(ref).toLowerCase();
  if (status !== 200 || !Array.isArray(rows) || has_more || nextPageToken || /[:-]cloud$/.test(id)) return undefined;
  const names = asArray(rows)
    .map(asObject)
    .map((row) => asString(row.id ?? row.name ?? row.model).toLowerCase());
  if (api === "ollama") {
    const isPulled = names.some((name) => [id, `${id}:latest`].some((tag) => `/${name}`.endsWith(`/${tag}`)));
    return isPulled ? undefined : { kind: "not_pulled", seen: "/api/tags", isDoubtful: names.length === 0 };
  }
  // A server with one model, such as llama.cpp, answers to any name.
  const mayBeServed = names.length < 2 || names.some((name) => name.includes(id) || id.includes(name));
  return mayBeServed ? undefined : { kind: "not_listed", seen: "/models", isDoubtful: true };
}
