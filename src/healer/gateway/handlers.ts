import type { Handler } from "../actions/handler.ts";

export const GATEWAY_HANDLERS: { "gateway.restart": Handler<"gateway.restart"> } = {
  "gateway.restart": async ({ unlessAnswering }, patient) =>
    (await import("./restart.ts")).restartGateway(patient, !unlessAnswering),
};
