import type { Config, EffectsConfig, FileOperations } from "../../config/schema.ts";
import type { LazyLedger } from "../../effects/ledger.ts";
import type { Background } from "../background.ts";
import type { Runtime } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";
import { noteScope } from "./scopes.ts";

/** What every hook of the ledger works with. */
export interface Guard {
  runtime: Runtime;
  ledger: LazyLedger;
  home: string;
  config(): EffectsConfig;
  fileOperations(): FileOperations;
  warn(what: string, error: unknown): void;
  /** Lets later runs of the session find this run's scope. Never rejects. */
  noteScope(run: AgentRun): Promise<void>;
}

export function createGuard(
  runtime: Runtime,
  ledger: LazyLedger,
  home: string,
  config: () => Config,
  background: Background,
): Guard {
  return {
    runtime,
    ledger,
    home,
    config: () => config().effects,
    fileOperations: () => config().file_operations,
    warn: background.warn,
    async noteScope(run) {
      const { scope, sessionNote } = run;
      if (!scope) return;
      run.noted ??= background.withStore("note a run's scope", (store) => noteScope(store, sessionNote, scope, run));
      await run.noted;
    },
  };
}
