import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { HEALTH_PATH } from "../config/routes.ts";
import { keepRelay } from "./keep-relay.ts";

async function keep({ healthy, acquire = async () => undefined, path = HEALTH_PATH, body = '{"service":"clawmend"}' }) {
  const server = createServer((_, response) => response.writeHead(healthy() ? 200 : 503).end(body)).listen(
    0,
    "127.0.0.1",
  );
  await once(server, "listening");
  const healthUrl = `http://127.0.0.1:${server.address().port}${path}`;
  const acquireLocalService = vi.fn(acquire);
  const config = { current: () => ({ models: { providers: { p: { localService: { healthUrl } } } } }) };
  const stopping = new AbortController();
  onTestFinished(() => {
    stopping.abort();
    server.close().closeAllConnections();
  });
  const warn = vi.fn();
  await keepRelay({ config, llm: { acquireLocalService } }, stopping.signal, warn);
  return { acquireLocalService, warn, healthUrl };
}

test("leaves a running relay alone, and has one that went down started", async () => {
  let healthy = true;
  const { acquireLocalService, healthUrl } = await keep({ healthy: () => healthy });
  expect(acquireLocalService).not.toHaveBeenCalled();
  healthy = false;
  await vi.waitFor(
    () => expect(acquireLocalService).toHaveBeenCalledWith({ providerId: "p", baseUrl: healthUrl }),
    10_000,
  );
});

test("never starts the user's own local service", async () => {
  const { acquireLocalService } = await keep({ healthy: () => false, path: "/v1/models" });
  expect(acquireLocalService).not.toHaveBeenCalled();
});

test("a relay that cannot start is reported, and does not fail the gateway's start", async () => {
  const { warn } = await keep({ healthy: () => false, acquire: () => Promise.reject(new Error("ENOENT")) });
  expect(warn).toHaveBeenCalledWith(new Error("ENOENT"));
});

test("another program on the relay's port is reported", async () => {
  const { warn } = await keep({ healthy: () => true, body: "ok" });
  expect(warn.mock.calls[0][0].message).toContain("another program listens");
});
