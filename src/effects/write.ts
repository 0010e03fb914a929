import type { Lookup } from "./lookups/lookup.ts";

/** One action on the outside world that a call is about to take. */
export interface Write {
  /** The kind of action, such as `http.send` or `git.push`. The same whichever program takes it. */
  intent: string;
  /** What it acts on: a URL without its query, a chat, a branch. The same however it is spelt, and free of secrets. */
  target: string;
  /**
   * What tells this write from another to the same target, in a form that ignores quoting, key order and credentials.
   * Empty if the target says it all. Only its hash is stored.
   */
  payload: string;
  /** The call as a person would read it. The ledger redacts and shortens it. */
  summary: string;
  /** A script that cannot be read, and may write nothing. */
  onlyPossible?: boolean;
  /** It sends more than `payload` shows, such as a working tree or a variable, so local work may change it. */
  dependsOnLocalState?: boolean;
  /** A later write to the target replaces it, as with a PUT or a deployment. */
  replaceable?: boolean;
  /** Present only if the request will carry a key. */
  key?: WriteKey;
  lookup?: Lookup;
  signs?: Signs;
}

export interface WriteKey {
  /** The key that the call brings itself. Without one it is given ours. */
  own?: string;
  /** For how long the service answers a repeat under this key without acting again. 0 if it promises nothing. */
  lifetimeMs: number;
}

/** How to read this write's outcome from its call's result. Plain data, since the result may reach another process. */
export type Signs = Record<string, string | number | boolean | undefined>;

/** How a call ended. */
export interface CallResult {
  /** `cut` is a timeout, an abort or a kill. `failed` is an error of a tool, or an exit code other than 0. */
  ending: "succeeded" | "failed" | "cut";
  exitCode?: number;
  /** All that the caller was shown. */
  output: string;
  /** A tool's structured result. */
  details?: unknown;
}

/** `absent` needs proof that nothing was sent, or that it was refused. */
export type Outcome =
  { is: "confirmed"; receipt?: string } | { is: "absent"; reason: string } | { is: "unknown"; reason: string };
