import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { protocolOf } from "../protocols/protocols.ts";
import { Exchange } from "./exchange.ts";
import { FAULTS, type FaultName } from "./faults.ts";
import { listenOnLoopback, shutDown } from "./loopback.ts";
import type { Reply } from "./wire/wire.ts";

/** A sound reply, a named fault, or a function that answers by itself. */
export type Behaviour = Reply | FaultName | ((exchange: Exchange) => unknown);

/** `earlier` counts the requests that came before for the same model. */
export type Script = (exchange: Exchange, earlier: number) => Behaviour | Promise<Behaviour>;

/** A simulated model provider on loopback, for all four protocols. */
export interface Provider extends AsyncDisposable {
  port: number;
  origin: string;
  exchanges: Exchange[];
  /** Drops every connection and refuses new ones, until `start`. */
  stop(): Promise<void>;
  start(): Promise<void>;
}

/** Plays the behaviours in order for each model, and the last one from then on. */
export function inOrder(...behaviours: [Behaviour, ...Behaviour[]]): Script {
  return (_, earlier) => behaviours[Math.min(earlier, behaviours.length - 1)] ?? behaviours[0];
}

export async function startProvider(script: Script): Promise<Provider> {
  const exchanges: Exchange[] = [];
  const counts = new Map<string, number>();

  const server = createServer(async (request, response) => {
    const protocol = request.method === "POST" ? protocolOf(request.url?.split("?")[0] ?? "") : undefined;
    const text = await readText(request).catch(() => undefined);
    if (text === undefined) return;
    if (!protocol) {
      response.writeHead(request.method === "GET" ? 200 : 404, { "content-type": "application/json" });
      response.end(JSON.stringify({ object: "list", data: [], models: [] }));
      return;
    }
    const exchange = new Exchange(protocol, request, text, response);
    const earlier = counts.get(exchange.model) ?? 0;
    counts.set(exchange.model, earlier + 1);
    exchanges.push(exchange);
    const behaviour = await script(exchange, earlier);
    if (typeof behaviour === "function") await behaviour(exchange);
    else if (typeof behaviour === "string") await FAULTS[behaviour].act(exchange);
    else await exchange.answer(behaviour);
  });

  const { port, origin } = await listenOnLoopback(server);
  const stop = (): Promise<void> => shutDown(server);
  return {
    port,
    origin,
    exchanges,
    async start() {
      await listenOnLoopback(server, port);
    },
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
