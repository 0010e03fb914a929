import type { Field } from "./fields.ts";

const STATUS_KEY =
  /^(?:code|status|statuscode|httpcode|httpstatus|httpstatuscode|errorcode|(?:original|upstream)status(?:code)?)$/;

/** A status quoted in a sentence. A bare number is never one: it may be a token count. */
const QUOTED_STATUS =
  /(?:(?:\b(?:status(?: code)?|error code|http(?: error)?|api error|returned(?: error)?)|["']code)["']?[ :=(]{1,3}|状态码[ :：]{0,2}|^[<[])([45]\d\d)\b|\b([45]\d\d)[ :]{1,2}(?:bad request|unauthorized|payment required|forbidden|not found|not allowed|request entity|too many requests|internal server|bad gateway|service (?:temporarily )?unavailable|gateway time)/gm;

/** In a stream there is no status, but the error's type stands for one. */
const IMPLIED_STATUS: readonly (readonly [RegExp, number])[] = [
  [/^(?:authentication error|unauthenticated|unauthorized)$/m, 401],
  [/^(?:permission (?:error|denied)|forbidden)$/m, 403],
  [/^not found(?: error)?$/m, 404],
  [/^(?:invalid (?:request|argument|prompt|value)|bad request|validation)(?: error| exception)?$/m, 400],
];

/** Gateways wrap the upstream's status in a 200, 400 or 500 of their own. A 4xx inside is the more exact cause. */
export function effectiveStatus(httpStatus: number, fields: readonly Field[], words: string): number {
  const stated = fields.filter(({ key, value }) => STATUS_KEY.test(key) && /^[45]\d\d$/.test(value));
  const quoted = Array.from(words.matchAll(QUOTED_STATUS), (match) => match[1] ?? match[2]);
  const candidates = [...stated.map(({ value }) => value), ...quoted].map(Number);
  const others = candidates.filter((status) => status !== httpStatus);
  const named = others.find((status) => status < 500) ?? others[0];
  if (httpStatus < 400) return named ?? IMPLIED_STATUS.find(([type]) => type.test(words))?.[1] ?? httpStatus;
  // Many servers write `code: 500` for any failure at all, so only a quoted 500 outranks a 4xx.
  const isCatchAll = named === 500 && httpStatus < 500 && !quoted.includes("500");
  return named === undefined || isCatchAll ? httpStatus : named;
}
