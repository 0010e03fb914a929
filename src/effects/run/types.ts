/// <reference types="node" preserve="true" />
// What a user of the library sees. It imports none of our other files, so their types stay out of the package's API.
import type { Buffer } from "node:buffer";

export interface Context {
  /** With what `per` added. It can be sent as an `Idempotency-Key`. */
  key: string;
  signal: AbortSignal;
}

export type CheckAnswer = "present" | "absent" | "unsure";

/** `absent` only from a source that would show the action if it had taken place. To throw is to be `unsure`. */
export type CheckFunction = (context: Context) => CheckAnswer | PromiseLike<CheckAnswer>;

export interface CommonOptions {
  /** Names the action. It is never forgotten. */
  key: string;
  /** Adds the OpenClaw cron occurrence, the local date or the local hour to the key. */
  per?: "occurrence" | "day" | "hour";
  /** The id or name of the cron job, for `per: "occurrence"`. */
  job?: string;
  /** By default there is no limit. A check gets as long, but from 10 s to 60 s. */
  timeoutMs?: number;
  /** A function, or a shell command that exits 0 for present and 3 for absent. */
  check?: string | CheckFunction;
  /** How long after the attempt's end `absent` is believed. By default `effects.settle`. */
  settleMs?: number;
  /** By default `CLAWMEND_HOME`. */
  home?: string;
  /** Ends the attempt as a timeout does. */
  signal?: AbortSignal;
  /** For the command and the check. */
  cwd?: string;
  /** For the command and the check, laid over this process's variables. */
  env?: Record<string, string>;
}

export interface CommandOptions extends CommonOptions {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
}

export interface FunctionOptions<Value> extends CommonOptions {
  /** Stands for the function: the same key under another name is refused. */
  name: string;
  /** Its result is stored as JSON. If it throws, the outcome is unknown. */
  action(context: Context): Value | PromiseLike<Value>;
}

export interface CommandOutput {
  stdout: Buffer;
  stderr: Buffer;
}

export interface FunctionOutput<Value> {
  /** Only the call that ran the action gets the value itself. */
  value: Value | ThroughJson<Value>;
}

/** A `Date` comes back as a string, and no method comes back at all. */
export type ThroughJson<Value> = Value extends { toJSON(): infer Json }
  ? Json
  : Value extends (...args: never) => unknown
    ? undefined
    : Value extends object
      ? { [Key in keyof Value]: ThroughJson<Value[Key]> }
      : Value;

export type RunResult<Output> = Verdict & {
  /** With what `per` added. */
  key: string;
  /** The operation, for `clawmend effects`. */
  id?: string;
  /** Whether this call started the action. */
  ran: boolean;
  /** This call's own if it ran, and otherwise that of the attempt which was confirmed, with secrets redacted. */
  output?: Output;
  /** Why `output` is not whole, or is missing. */
  outputLoss?: "truncated" | "pruned";
};

export type Verdict =
  /** `unrecorded` is why the ledger could not be told. To later calls the key is in flight, and then unknown. */
  | { is: "confirmed"; by: "result" | "lookup" | "owner"; receipt?: string; unrecorded?: string }
  /** `review` is the item that asks the owner. */
  | { is: "unknown"; reason: string; review?: number }
  /** Another call is making it, or looking it up. */
  | { is: "in_flight"; reason: string }
  /** This call's attempt failed, and the check proves that it had no effect. The next call tries again. */
  | { is: "absent"; reason: string }
  /** `code` is the system's, such as `ENOENT`. The next call tries again. */
  | { is: "not_started"; reason: string; code?: string }
  | { is: "refused"; cause: "other_action" | "abandoned" | "ledger" | "aborted"; reason: string };
