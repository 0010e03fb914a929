import { maskUrl } from "../config/diff.ts";
import type { Path } from "../config/path.ts";
import { variablesIn, withVariables } from "../config/variables.ts";
import { modelChains, modelIdsOf, modelsInUse } from "../model-refs.ts";
import { type ModelSettings, providerPath } from "../settings.ts";
import { BUILT_INS, HAS_CATALOG } from "./built-ins.ts";
import { servesMemory } from "./memory.ts";
import { type Provider, StaysDirect } from "./provider.ts";
import { vendorAt } from "./vendors.ts";

/** A place in the config whose `baseUrl` is to point at the relay: the provider, or one of its models. */
export interface Endpoint {
  path: Path;
  upstream: string;
  api: string;
  /** The row to add, for a built-in model that the config does not list. */
  newRow?: ModelSettings;
}

const RELAYED_APIS = ["openai-completions", "openai-responses", "anthropic-messages", "ollama"];

/**
 * A provider with a catalog is routed model by model. Changing its own `baseUrl` would make OpenClaw drop the
 * catalog, and would take embeddings, speech and images along.
 */
export function endpointsOf(provider: Provider): Endpoint[] {
  const { id, name, entry, env } = provider;
  const builtIn = BUILT_INS.get(name);
  const variable = builtIn?.baseUrlVariable;
  if (!entry.baseUrl && variable && env[variable]) {
    throw new StaysDirect(`${variable} chooses its host. Write that URL in models.providers.${id}.baseUrl`);
  }
  const written = entry.baseUrl || builtIn?.baseUrl;
  if (!written) {
    throw new StaysDirect(`clawmend does not know its address. Give models.providers.${id} a baseUrl and its models`);
  }
  const upstream = resolveUrl(written, env);
  const isMoved = builtIn !== undefined && new URL(upstream).host !== new URL(builtIn.baseUrl).host;
  const api = entry.api ?? builtIn?.api ?? "openai-completions";
  const whole = { path: providerPath(id), upstream, api };
  const ofRow = (row: ModelSettings): Endpoint => ({
    path: [...whole.path, "models", { id: row.id }],
    upstream: row.baseUrl ? resolveUrl(row.baseUrl, env) : upstream,
    api: row.api ?? api,
  });

  const rows = entry.models ?? [];
  const unspoken = [whole, ...rows.map(ofRow)].find((endpoint) => !RELAYED_APIS.includes(endpoint.api));
  if (unspoken) throw new StaysDirect(`the relay does not speak ${unspoken.api}`);
  const isOnThisMachine = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(upstream).hostname);
  if (!HAS_CATALOG.test(name) || isMoved || isOnThisMachine) {
    if (servesMemory(provider) && api !== "ollama") return ownRows(rows).map(ofRow);
    return [whole, ...rows.filter((row) => row.baseUrl).map(ofRow)];
  }
  // Away from the catalog's address, a model that names no API is spoken to in the wrong one.
  if (!builtIn && !entry.api && rows.some((row) => !row.api)) {
    throw new StaysDirect(`only its catalog says which API it speaks. Set models.providers.${id}.api`);
  }
  return [...rows.map(ofRow), ...missingRows(provider).map((row) => ({ ...ofRow(row), newRow: { ...row, api } }))];
}

function ownRows(rows: ModelSettings[]): ModelSettings[] {
  if (rows.length === 0) throw new StaysDirect("memory search uses its address, and it lists no models to route");
  return rows;
}

/** The whole catalog is listed, because a model left out would go direct under the relay's long timeout. */
function missingRows({ id, name, entry, settings }: Provider): ModelSettings[] {
  const { catalog = [], derived = [] } = BUILT_INS.get(name) ?? {};
  const inUse = modelIdsOf(name, modelsInUse(settings));
  const own = entry.models ?? [];
  if (inUse.length === 0 && own.length === 0) throw new StaysDirect("no agent uses its models");

  const listed =
    settings.models?.mode === "replace" ? [] : [...catalog, ...derived.filter((row) => inUse.includes(row.id))];
  const added = listed.filter((row) => !own.some((ownRow) => ownRow.id === row.id));
  const relied = modelIdsOf(name, modelChains(settings).flat());
  const unknown = relied.find(
    (model) => ![...own, ...added].some((row) => row.id.toLowerCase() === model.toLowerCase()),
  );
  if (unknown) {
    throw new StaysDirect(
      `clawmend does not know the limits of ${unknown}. Describe it in models.providers.${id}.models`,
    );
  }
  return added;
}

function resolveUrl(written: string, env: NodeJS.ProcessEnv): string {
  const unset = variablesIn(written).find((variable) => !env[variable]);
  if (unset) throw new StaysDirect(`its baseUrl needs the variable ${unset}, which is not set here`);
  const url = withVariables(written.trim(), env) as string;
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol)) throw new StaysDirect("its baseUrl is not an http or https URL");
  if (parsed.username || parsed.password || parsed.search) {
    throw new StaysDirect("its baseUrl has a password or a query, and clawmend stores no credential");
  }
  if (written.includes("${") && maskUrl(url) !== url) {
    throw new StaysDirect("a variable puts a token in its baseUrl, and clawmend stores no credential");
  }
  const vendor = vendorAt(url);
  if (vendor && !vendor.endpointClass) {
    throw new StaysDirect(`OpenClaw shapes its requests by the host name ${parsed.hostname}, and that would be lost`);
  }
  return url;
}
