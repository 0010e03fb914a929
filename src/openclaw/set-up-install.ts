import { existsSync } from "node:fs";
import { loadDocument } from "./config/document.ts";
import { findInstall, type Install } from "./install.ts";
import { modelIdsOf, modelsInUse } from "./model-refs.ts";
import { routeOfModel } from "./route-url.ts";
import { providersOf, readSettings } from "./settings.ts";

export interface SetUpInstall extends Install {
  /** The models that go through the relay, as `provider/model`: the primary first, if it is one of them. */
  routedModels: string[];
}

/** Nothing, if there is no OpenClaw or none of its models is routed. A broken config throws. */
export function findSetUpInstall(profile?: string, env: NodeJS.ProcessEnv = process.env): SetUpInstall | undefined {
  const install = findInstall(profile, env);
  if (!existsSync(install.configFile)) return undefined;
  const settings = readSettings(loadDocument(install.configFile));
  const providers = providersOf(settings);
  const listed = providers.flatMap(([id, { models = [] }]) => models.map((model) => `${id}/${model.id}`));
  const isRouted = (ref: string): boolean =>
    !ref.endsWith("*") &&
    providers.some(([id, provider]) => modelIdsOf(id, [ref]).some((model) => routeOfModel(provider, model)));
  const routedModels = [...new Set([...modelsInUse(settings), ...listed])].filter(isRouted);
  return routedModels.length > 0 ? { ...install, routedModels } : undefined;
}
