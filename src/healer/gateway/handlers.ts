import type { Handler } from "../actions/handler.ts";

export const GATEWAY_HANDLERS: { [Name in "gateway.restart" | "relay.move"]: Handler<Name> } = {
  "gateway.restart": async ({ unlessAnswering }, patient) =>
    (await import("./restart.ts")).restartGateway(patient, !unlessAnswering),
  "relay.move": async (...given) => (await import("./move-relay.ts")).moveRelay(...given),
};
