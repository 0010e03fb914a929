import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { freePort } from "../openclaw.ts";

/** Makes a new provider the primary. `mock` stays in the config, sound, and so can be offered as a fallback. */
function useProvider(install, settings) {
  const other = { apiKey: "other-key", api: "openai-completions", models: [{ id: "m", name: "m" }], ...settings };
  const text = readFileSync(install.configFile, "utf8")
    .replace(/"providers": \{/, (opening) => `${opening}\n"other": ${JSON.stringify(other)},`)
    .replace('"mock/m"', '"other/m"');
  writeFileSync(install.configFile, text);
}

const refuses = (status, message) => async (install) => {
  const server = createServer((_, response) => response.writeHead(status).end(JSON.stringify({ error: { message } })));
  await once(server.listen(0, "127.0.0.1"), "listening");
  useProvider(install, { baseUrl: `http://127.0.0.1:${server.address().port}/v1` });
  return () => server.close();
};

async function stoppedServer(install) {
  useProvider(install, { baseUrl: `http://127.0.0.1:${await freePort()}/v1` });
}

async function deadProxy(install) {
  const file = join(install.home, ".openclaw/.env");
  useProvider(install, { baseUrl: "https://provider.invalid/v1" });
  writeFileSync(file, `HTTPS_PROXY=http://127.0.0.1:${await freePort()}\n`, { mode: 0o600 });
  return () => rmSync(file);
}

const noKey = (install) => useProvider(install, { baseUrl: "https://provider.invalid/v1", apiKey: undefined });

/** `network` marks those that `--no-network` cannot see. With `bypassed`, that is what is repaired, and the fault stays as a warning. */
export const FAULTS = [
  ["a provider without a key", "key-missing", "diagnosed", noKey],
  ["a revoked key", "key-rejected", "diagnosed", refuses(401, "Incorrect API key provided")],
  ["an empty account", "quota-exhausted", "diagnosed", refuses(402, "Insufficient Balance")],
  ["a rate limit", "rate-limited", "diagnosed", refuses(429, "Rate limit reached for requests per min")],
  ["a stopped local model server", "provider-unreachable", "review", stoppedServer],
  ["a dead HTTPS_PROXY", "proxy-failed", "repaired", deadProxy, "fallback-missing"],
].map(([name, id, outcome, cause, bypassed]) => ({
  name,
  case: id,
  outcome,
  running: false,
  network: cause !== noKey,
  cause,
  bypassed,
}));
