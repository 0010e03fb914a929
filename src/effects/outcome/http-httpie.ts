import type { CallResult, Outcome } from "../write.ts";
import { type HttpSigns, isAlone } from "./http-signs.ts";
import {
  ANOTHERS_ERROR,
  absent,
  agreed,
  headStatuses,
  headsOutcome,
  lastStatusOutcome,
  unknown,
} from "./http-status.ts";

const WARNING = /^(?:https?|xh): warning: HTTP (\d{3})/gm;
const ERROR = /^(?:https?|xh): error: |^usage:/m;
const NEVER_SENT =
  /Failed to establish a new connection|Failed to resolve|NameResolutionError|CERTIFICATE_VERIFY_FAILED|ConnectTimeoutError|tcp connect error|dns error|^usage:/m;

export function httpieOutcome(signs: HttpSigns, { output }: CallResult): Outcome | undefined {
  const heads =
    signs.printsHead && (isAlone(signs) || (signs.stdoutShows && !ERROR.test(output))) ? headStatuses(output, "") : [];
  const warned = [...output.matchAll(WARNING)].map(([, status]) => lastStatusOutcome(Number(status), signs));
  const byHead = signs.follows
    ? agreed(heads.map((status) => lastStatusOutcome(status, signs)))
    : headsOutcome(heads, signs);
  if (byHead) return byHead;
  if (warned.length === 0 && !ERROR.test(output)) return undefined;
  if (!isAlone(signs)) return ANOTHERS_ERROR;
  const isUnsent = !signs.follows && NEVER_SENT.test(output);
  return (
    agreed(warned) ?? (isUnsent ? absent("the request could not be sent") : unknown("it failed, perhaps after sending"))
  );
}
