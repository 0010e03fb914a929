import { z } from "zod";
import { UsageError } from "../../config/usage-error.ts";
import type { Operation } from "../../effects/operation.ts";
import { findOperation } from "../../effects/resolve.ts";
import { readByPrefix, readNewest, readResult } from "../../effects/rows.ts";
import { STATES, UNSETTLED } from "../../effects/states.ts";
import { viewOf } from "../../effects/view.ts";
import { excerpt, withoutControls } from "../../output/held/describe.ts";
import type { Store } from "../../store/store.ts";
import type { EffectDetail, EffectSummary } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { type OtherHost, otherHosts } from "./host-names.ts";
import { idOf, listingOf, name, PAGE_SIZE, queryOf } from "./input.ts";
import { notFound } from "./refusal.ts";

const LONGEST_OUTPUT = 20_000;
const operationId = z.string().regex(/^[\da-f]+-[\da-f]+-\d+$/);

export function addEffects(api: Api, { ledger }: ApiOptions): void {
  api.get("/effects", async (c) => {
    const { state, find, before } = queryOf(c, {
      state: z.enum([...STATES, "unsettled"]).optional(),
      find: name.optional(),
      before: operationId.optional(),
    });
    const states = state === "unsettled" ? UNSETTLED : state && [state];
    const { store } = await ledger.get();
    const otherHost = await otherHosts(store);
    const found = find ? await matching(store, find) : await readNewest(store, states, PAGE_SIZE + 1, before);
    const wanted = found.filter((one) => states?.includes(one.state) ?? true);
    return c.json(listingOf(wanted.map((one) => effectOf(one, otherHost))));
  });

  api.get("/effects/:id", async (c) => {
    const id = idOf(c, name);
    const { store } = await ledger.get();
    const operation = await operationNamed(store, id);
    if (!operation) throw notFound({ en: "operation", zh: "操作" });
    const { text = "", stderr = "", encoding } = (await readResult(store, operation.id)) ?? {};
    const printed = Buffer.from([text, stderr].filter(Boolean).join("\n"), encoding).toString();
    const output = withoutControls(excerpt(printed, LONGEST_OUTPUT)) || undefined;
    return c.json({ ...effectOf(operation, await otherHosts(store)), output } satisfies EffectDetail);
  });
}

export function effectOf(operation: Operation, otherHost: OtherHost): EffectSummary {
  return { ...viewOf(operation), host: otherHost(operation.host) };
}

function operationNamed(store: Store, id: string): Promise<Operation | undefined> {
  return findOperation(store, id).catch((error) => (error instanceof UsageError ? undefined : Promise.reject(error)));
}

/** The one with that key or id, or a page of those whose ids begin so. */
async function matching(store: Store, find: string): Promise<Operation[]> {
  const named = await operationNamed(store, find);
  return named ? [named] : readByPrefix(store, find, PAGE_SIZE);
}
