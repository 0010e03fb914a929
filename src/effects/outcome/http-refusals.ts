import type { JsonObject } from "../../protocols/json.ts";
import type { Outcome } from "../write.ts";
import { absent, CONFIRMED, statusOutcome, unknown } from "./http-status.ts";

/** Undefined for a body that is not in the service's form. */
type Judge = (body: JsonObject) => Outcome | undefined;

/** `inconclusive` are the codes for a busy or broken server, and for a request that is still being handled. */
function byCode(field: string, success: number, inconclusive: readonly number[]): Judge {
  return (body) => {
    const code = body[field];
    if (typeof code !== "number") return undefined;
    if (code === success) return CONFIRMED;
    const isUnclear =
      inconclusive.includes(code) ||
      /internal|time ?out|timed out|busy|繁忙|内部|超时|系统(错误|异常)/i.test(
        `${body.msg ?? body.errmsg ?? body.message}`,
      );
    return isUnclear
      ? unknown(`the service failed with code ${code}`)
      : absent(`the service refused it with code ${code}`);
  };
}

const SLACK_INCONCLUSIVE = new Set(["internal_error", "fatal_error", "service_unavailable", "request_timeout"]);

/** Services that refuse in the body of a 200. */
export const JUDGES: Readonly<Record<string, Judge>> = {
  slack({ ok, error }) {
    if (ok !== false) return ok === true ? CONFIRMED : undefined;
    if (typeof error !== "string" || !/^\w{1,60}$/.test(error)) return unknown("Slack reported an error");
    return SLACK_INCONCLUSIVE.has(error)
      ? unknown(`Slack failed with ${error}`)
      : absent(`Slack refused it with ${error}`);
  },
  telegram({ ok, error_code: code }) {
    if (ok !== false) return ok === true ? CONFIRMED : undefined;
    return typeof code === "number" && code >= 400 ? statusOutcome(code, {}) : unknown("Telegram reported an error");
  },
  feishu: byCode("code", 0, [-1, 1500, 2200, 5000, 10101, 55001, 230049, 1254290, 1255001, 1255040]),
  wecom: byCode("errcode", 0, [-1, 6000]),
  dingtalk: byCode("errcode", 0, [-1, 1, 15, 88]),
  serverchan: byCode("code", 0, [-1, 500]),
  bark: byCode("code", 200, [500]),
  pushplus: byCode("code", 200, [500, 600]),
};
