import type { Hono } from "hono";
import type { Config } from "../../config/schema.ts";
import type { LazyLedger } from "../../effects/ledger.ts";

export interface ApiOptions {
  home: string;
  ledger: LazyLedger;
  config(): Config;
  /** Writes the relay's waiting events, so that a view has the turn that has just ended. */
  flush(): Promise<void>;
  warn(message: string): void;
  /** That of `serve --upstream`. */
  upstream?: URL;
}

export interface Caller {
  name: string;
  mayDecide: boolean;
}

export type Api = Hono<{ Variables: { caller: Caller } }>;
