import { loadHostKey } from "../../config/host-key.ts";
import type { Config, EffectsConfig, FileOperations } from "../../config/schema.ts";
import type { LazyLedger } from "../../effects/ledger.ts";
import { ofHost } from "../../store/hosts.ts";
import { findDatabase } from "../../store/location.ts";
import type { Store } from "../../store/store.ts";
import { nowOf } from "../../store/vantage.ts";
import type { Background } from "../background.ts";
import type { Runtime } from "../host.ts";
import type { AgentRun } from "./agent-runs.ts";
import { findSharedScope, noteScope, type RunScope, turnScope } from "./scopes.ts";

/** What every hook of the ledger works with. */
export interface Guard {
  runtime: Runtime;
  ledger: LazyLedger;
  home: string;
  config(): EffectsConfig;
  fileOperations(): FileOperations;
  warn(what: string, error: unknown): void;
  /** The scope of a run that shares none. */
  turnScope(run: AgentRun): RunScope;
  /** Fixes the run's scope, for a call that needs one: a shared scope, or else its own. */
  scopeOf(store: Store, run: AgentRun): Promise<RunScope>;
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
  let host: string | null | undefined;

  /** Known without the store, which a turn does not wait for. */
  function sharingHost(): string | null {
    try {
      if (host === undefined) host = findDatabase(home) ? loadHostKey(home).hostId : null;
      return host;
    } catch {
      // The ledger cannot be opened either, and says why at the first write.
      return null;
    }
  }

  /** A run's id may be one that its caller chose, and so the same on another host. */
  function ownScope(run: AgentRun): RunScope {
    const scope = turnScope(run);
    return { ...scope, id: ofHost(scope.id, sharingHost()) };
  }

  return {
    runtime,
    ledger,
    home,
    config: () => config().effects,
    fileOperations: () => config().file_operations,
    warn: background.warn,
    turnScope: ownScope,
    async scopeOf(store, run) {
      await run.seekingScope;
      run.scope ??= (await findSharedScope(store, home, run)) ?? ownScope(run);
      return run.scope;
    },
    async noteScope(run) {
      const { scope, sessionNote } = run;
      if (!scope) return;
      run.noted ??= background.withStore("note a run's scope", async (store) => {
        // The start is compared with the ledger's times.
        await noteScope(store, sessionNote, scope, { ...run, startedAt: run.startedAt + nowOf(store) - Date.now() });
        return true;
      });
      // The store may be back by the run's next write.
      if (!(await run.noted)) run.noted = undefined;
    },
  };
}
