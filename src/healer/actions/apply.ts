import { CONFIG_HANDLERS } from "../config/handlers.ts";
import { GATEWAY_HANDLERS } from "../gateway/handlers.ts";
import { examine, type Ward } from "../patient.ts";
import { STORAGE_HANDLERS } from "../storage/handlers.ts";
import type { Action } from "./action.ts";
import type { Handler, Keeper } from "./handler.ts";

const HANDLERS: { [Name in Action["do"]]: Handler<Name> } = {
  ...CONFIG_HANDLERS,
  ...STORAGE_HANDLERS,
  ...GATEWAY_HANDLERS,
};

/** Each action sees the install as the one before it left it. */
export async function applyActions(ward: Ward, actions: readonly Action[], keep: Keeper): Promise<void> {
  for (const action of actions) await (HANDLERS[action.do] as Handler<Action["do"]>)(action, examine(ward), keep);
}
