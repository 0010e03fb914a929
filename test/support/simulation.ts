// The real attempt loop on a fake clock and a fake network, so that the default limits are tested at full length.
import { EventEmitter } from "node:events";
import { onTestFinished, vi } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { bodyOf } from "../../src/drill/ask.ts";
import { chatWire } from "../../src/drill/wire/chat.ts";
import { forward } from "../../src/relay/forward.ts";
import { HabitBook } from "../../src/relay/habits.ts";
import { Outages } from "../../src/relay/outages.ts";
import { Runs } from "../../src/relay/runs.ts";
import { routerForRoutes } from "../../src/relay/targets.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A provider's behaviour: text after `startMs`, then `pauseMs` of silence, then the rest. */
export function answers(startMs, pauseMs = 0, reply = { text: "A sound answer, in several pieces." }) {
  return async (call) => {
    const { opening, content, closing } = chatWire.frames(reply, "m");
    call.connect();
    call.headers(200);
    await sleep(startMs);
    call.write(opening[0] + content[0]);
    if (pauseMs === Infinity) return;
    await sleep(pauseMs);
    call.write([...content.slice(1), ...closing].join(""));
    call.end();
  };
}

export function refuses(status, message = "Overloaded", headers = {}) {
  return async (call) => {
    call.connect();
    await sleep(20);
    call.headers(status, headers);
    call.write(JSON.stringify({ error: { message } }));
    call.end();
  };
}

export const stalls = (call) => call.connect();
export const refusesConnection = (call) => call.fail({ code: "ECONNREFUSED" });
export const blackHole = (call) => sleep(10 * SECOND).then(() => call.fail({ code: "UND_ERR_CONNECT_TIMEOUT" }));

function fakeResponse(startedAt, resolve) {
  const heard = { status: 0, text: "", broken: false, interim: 0 };
  const close = () => {
    response.destroyed = true;
    response.emit("close");
    resolve({ ...heard, at: Date.now(), tookMs: Date.now() - startedAt });
  };
  const response = Object.assign(new EventEmitter(), {
    destroyed: false,
    headersSent: false,
    writeProcessing: () => heard.interim++,
    writeHead(status, headers) {
      Object.assign(heard, { status, headers });
      response.headersSent = true;
    },
    write(chunk) {
      heard.text += chunk;
      return true;
    },
    end(chunk) {
      heard.text += chunk;
      close();
    },
    socket: {
      destroySoon() {
        heard.broken = true;
        close();
      },
    },
  });
  return response;
}

/** Set `behaviour` to say what the provider does with each call from then on; `next` queues exceptions to it. */
export function simulate({
  settings = {},
  upstream = "https://api.provider.example/v1",
  route = {},
  facts,
  others,
} = {}) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"] });
  onTestFinished(() => vi.useRealTimers());
  const config = configSchema.parse({ relay: settings, ...others });
  const noStore = { get: () => Promise.reject(new Error("no store")) };
  const runs = new Runs(noStore);
  runs.knownFacts = () => facts && { unattended: false, candidates: [], providersWithSpareKey: [], ...facts };
  const routes = [
    { id: "p", provider: "p", upstream, ...route },
    { id: "sibling", provider: "sibling", upstream },
  ];
  const find = routerForRoutes(routes);

  function send(request, listener) {
    const unlessAborted =
      (act) =>
      (...values) =>
        call.aborted || act(...values);
    const call = {
      at: Date.now(),
      request,
      aborted: false,
      sent: false,
      connect: unlessAborted(() => {
        call.sent = true;
        listener.onSent();
      }),
      headers: unlessAborted((status, headers = {}) => listener.onHeaders(status, headers)),
      write: unlessAborted((text) => listener.onData(Buffer.from(text))),
      end: unlessAborted(() => listener.onEnd()),
      fail: unlessAborted((error) => listener.onError(error)),
    };
    world.calls.push(call);
    const behaviour = world.next.shift() ?? world.behaviour;
    setTimeout(() => behaviour(call), 1);
    return { abort: () => Object.assign(call, { aborted: true }), pause() {}, resume() {} };
  }

  const journal = { record: (event) => world.events.push(event), flush: async () => {} };
  const given = { config: () => config, contracts: () => [], routes: () => routes };
  const relay = { ...given, send, journal, habits: new HabitBook(noStore), outages: new Outages(), runs };

  const world = {
    calls: [],
    events: [],
    next: [],
    behaviour: answers(2 * SECOND),
    actions: () => world.events.map(({ action }) => action),
    /** Starts a request. `wait` runs the clock until it is over. */
    start({ headers = {}, body, stream } = {}) {
      const bytes = Buffer.from(bodyOf({ protocol: "chat", model: "m", stream, body }));
      const incoming = { ...find("/r/p/v1/chat/completions"), message: { method: "POST", headers }, body: bytes };
      return new Promise((resolve, reject) =>
        forward(relay, incoming, fakeResponse(Date.now(), resolve)).catch(reject),
      );
    },
    async wait(promise) {
      let over = false;
      const result = promise.finally(() => {
        over = true;
      });
      for (const end = Date.now() + 120 * MINUTE; !over && Date.now() < end; ) await vi.advanceTimersByTimeAsync(250);
      if (!over) throw new Error("The request never ended");
      return result;
    },
    ask: (question) => world.wait(world.start(question)),
    /** Lets the relay learn the model's pace, and forgets that it did. */
    async warmUp(question) {
      for (let turn = 0; turn < 5; turn++) await world.ask(question);
      world.calls.length = 0;
      world.events.length = 0;
    },
  };
  return world;
}
