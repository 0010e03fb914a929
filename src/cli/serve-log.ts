import { exitCodeFor } from "../config/usage-error.ts";
import { createLogger, type Logger, writeOut } from "../journal/log.ts";
import type { RelayOptions } from "../relay/server.ts";
import type { Served } from "./serve-banner.ts";

export interface ServeLog extends Logger {
  hooks: Pick<RelayOptions, "onEvent" | "onRefusal">;
  started(served: Served): void;
  /** Rethrows, unless the error has to be told as JSON. */
  failed(error: Error): void;
}

export function createServeLog(): ServeLog {
  // Lines wait for the start, since programs read the address from the first line of `serve --json`.
  let early: string[] | undefined = [];
  const log = createLogger("serve", (line) => (early ? early.push(line) : writeOut(line)));
  function release(): void {
    early?.forEach(writeOut);
    early = undefined;
  }

  const hooks: ServeLog["hooks"] = {
    onEvent({ part, action, run, model, class: cause, attempt, delayMs }) {
      const level = action === "answer" && (attempt ?? 1) <= 1 ? "debug" : "info";
      log[level](action, `${part}: ${action}`, { part, run, model, cause, attempt, delayMs });
    },
    // Never the path, which may hold a token.
    onRefusal: ({ status, reason }, from) => log.debug("refused", reason, { status, from }),
  };
  return {
    ...log,
    hooks: log.isJson ? hooks : {},
    started({ url, host, page }) {
      log.info("listening", `clawmend is listening on ${url}`, { url, host, page });
      release();
    },
    failed(error) {
      if (!log.isJson) throw error;
      log.error("failed", error.message);
      release();
      process.exitCode = exitCodeFor(error);
    },
  };
}
