import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Words } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import { excerpt } from "../../output/held/describe.ts";
import type { Refusal } from "../contract.ts";

const LONGEST_REASON = 500;

/** Thrown by a route, and sent as it is. */
export class Refused extends Error {
  readonly status: ContentfulStatusCode;
  readonly body: Refusal;

  constructor(status: ContentfulStatusCode, error: Words, more: Omit<Refusal, "error"> = {}) {
    super(error.en);
    this.status = status;
    this.body = { error, ...more };
  }
}

export function notFound({ en, zh }: Words): Refused {
  return new Refused(404, {
    en: `There is no such ${en}. It may have been pruned.`,
    zh: `找不到该${zh}，可能已被清理。`,
  });
}

/** A database's error may quote its URL. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return oneLine(excerpt(message || code || String(error), LONGEST_REASON));
}
