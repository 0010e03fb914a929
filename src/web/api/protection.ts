import type { HttpBindings } from "@hono/node-server";
import { sql } from "kysely";
import { readLastDrill } from "../../status/last-drill.ts";
import { readHosts } from "../../store/hosts.ts";
import type { Store } from "../../store/store.ts";
import { hostOf } from "../../store/vantage.ts";
import type { Protection } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { ifAnswering } from "./if-answering.ts";
import type { Jobs } from "./jobs/jobs.ts";
import type { PageStatus } from "./jobs/status.ts";
import { type Facts, partsOf } from "./protection-parts.ts";
import { stepsOf } from "./protection-steps.ts";
import { reasonOf } from "./refusal.ts";

const FRESH_MS = 30_000;

export function addProtection(api: Api, { home, ledger, config, flush, upstream }: ApiOptions, jobs: Jobs): void {
  let status: PageStatus | undefined;
  let failure: string | undefined;
  let checking: Promise<void> | undefined;
  let checkedAt = -Infinity;

  async function check(port: number): Promise<void> {
    const before = JSON.stringify([status, failure]);
    try {
      status = await jobs.run("status", { port });
      failure = undefined;
    } catch (error) {
      failure = reasonOf(error);
    }
    checkedAt = performance.now();
    checking = undefined;
    if (JSON.stringify([status, failure]) !== before) jobs.revision++;
  }

  api.get("/protection", async (c) => {
    const port = (c.env as HttpBindings | undefined)?.incoming.socket.localPort ?? config().relay.port;
    if (performance.now() > checkedAt + FRESH_MS) checking ??= check(port);
    const { hosts, ...stored } = await ifAnswering(ledger, (store) => flush().then(() => storeFacts(store))).catch(
      (error) => ({ hosts: [], hasTurns: false, storeError: reasonOf(error) }),
    );
    const failed = failure && { en: `The install cannot be read. ${failure}`, zh: `无法读取安装状态：${failure}` };
    const known = {
      isChecking: checking !== undefined,
      problems: [failed || [], status?.problems ?? []].flat(),
      hosts,
    };
    if (!status) return c.json({ ...known, parts: [], providers: [], steps: [] } satisfies Protection);

    // Only the host, since a path or a query may hold a key.
    const served = upstream ? [{ name: upstream.host, protected: true }] : [];
    const routed = status.openclaw.providers.map(({ provider, protected: is, reason }) => ({
      name: provider,
      protected: is,
      reason,
    }));
    const providers = [...served, ...routed];
    const facts: Facts = {
      ...status,
      ...stored,
      providers,
      hostCount: hosts.length,
      autoHeal: config().healer.auto_heal,
    };
    const steps = stepsOf(facts, { drill: readLastDrill(home).state, upstreamPort: upstream && port });
    return c.json({ ...known, parts: partsOf(facts), providers, steps } satisfies Protection);
  });
}

async function storeFacts(store: Store): Promise<Pick<Protection, "hosts"> & Pick<Facts, "hasTurns">> {
  const turn = store.selectFrom("journal").select("id").where("part", "=", sql.lit("relay")).limit(1);
  const hosts = (await readHosts(store)).map(({ id, name, seenAt }) => ({
    name,
    seenAt,
    isThis: id === hostOf(store),
  }));
  return { hosts, hasTurns: (await turn.executeTakeFirst()) !== undefined };
}
