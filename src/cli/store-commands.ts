import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { findHome } from "../config/home.ts";
import { reporting } from "./declare.ts";

/** These mend, or take us out, and a mistake in a variable must not stand in their way. */
const GO_ON_WITHOUT_STORE = [
  "assist",
  "backup",
  "check",
  "config",
  "heal",
  "reinstall",
  "uninstall",
  "undo",
  "verify",
  "watch",
];

export function addStoreCommands(program: Command): void {
  const load = () => import("./store.ts");
  const store = program.command("store").description("the database of the ledger, the review queue and the journal");
  reporting(store, "status", "show which database this home uses; exit 1 if it cannot be used").action(
    async (options) => (await load()).showStore(options),
  );
  reporting(store, "move", "move this home's SQLite store to the PostgreSQL database in CLAWMEND_DATABASE_URL").action(
    async (options) => (await load()).moveToPostgres(options),
  );

  program.hook("preAction", async () => {
    if (!process.env.CLAWMEND_DATABASE_URL) return;
    const [name = ""] = program.args;
    // Once OpenClaw's model calls go through the relay, it must start whatever is wrong with the store.
    const carriesTurns = name === "serve" && existsSync(join(findHome(), "routes.json"));
    if (carriesTurns || GO_ON_WITHOUT_STORE.includes(name)) return;
    (await import("../store/location.ts")).databaseInVariable();
  });
}
