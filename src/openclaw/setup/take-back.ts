import type { Route } from "../../config/routes.ts";
import { type ConfigDocument, configError } from "../config/document.ts";
import { applySettings, type Edit, type Setting, undoEdits } from "../config/edit.ts";
import type { Path } from "../config/path.ts";
import { providerPath, providersOf, readSettings } from "../settings.ts";
import { isRelayService } from "./local-service.ts";
import { PLUGIN_ENTRY, PLUGIN_ID } from "./plugin.ts";

/** The route that a base URL points at, on whatever port, and the path after it. */
export function parseRouteUrl(baseUrl: string | undefined): { id: string; port: number; rest: string } | undefined {
  const [, port, id, rest = ""] = /^http:\/\/127\.0\.0\.1:(\d+)\/r\/([\w.-]+)(\/.*)?$/.exec(baseUrl ?? "") ?? [];
  return id === undefined ? undefined : { id, port: Number(port), rest };
}

/** The config as it would be had setup never run, with all of the user's later edits. */
export function takeBack(
  current: ConfigDocument,
  receipt: Edit[],
  routes: Route[],
  packageRoot: string,
): ConfigDocument {
  const undone = undoEdits(current, receipt);
  const swept = applySettings(undone, leftovers(undone, routes, packageRoot)).document;
  // The sweep may have emptied a section that setup opened.
  return undoEdits(swept, receipt);
}

/** Settings of ours that the receipt does not cover: edited, renamed, or copied from another profile. */
function leftovers(document: ConfigDocument, routes: Route[], packageRoot: string): Setting[] {
  const settings = readSettings(document);
  const removed = (path: Path): Setting => ({ path, value: undefined });
  const found: Setting[] = [
    removed(PLUGIN_ENTRY),
    removed(["plugins", "load", "paths", { is: packageRoot }]),
    // Alone in the list, it is what keeps other plugins out.
    ...((settings.plugins?.allow?.length ?? 0) > 1 ? [removed(["plugins", "allow", { is: PLUGIN_ID }])] : []),
  ];

  for (const [id, provider] of providersOf(settings)) {
    const at = providerPath(id);
    const isOurs = isRelayService(provider.localService);
    if (isOurs) found.push(removed([...at, "localService"]));
    const holders = [
      { path: at, baseUrl: provider.baseUrl },
      ...(provider.models ?? []).map(({ id, baseUrl }) => ({ path: [...at, "models", { id }], baseUrl })),
    ];
    for (const { path, baseUrl } of holders) {
      const target = parseRouteUrl(baseUrl);
      const route = routes.find(({ id }) => id === target?.id);
      if (target && !route && isOurs) throw configError(document, [...path, "baseUrl"], UNKNOWN_ROUTE);
      if (!target || !route) continue;
      found.push({ path: [...path, "baseUrl"], value: new URL(route.upstream).origin + target.rest });
      if (provider.timeoutSeconds === route.timeoutSeconds) {
        found.push({ path: [...at, "timeoutSeconds"], value: route.patienceMs && route.patienceMs / 1000 });
      }
    }
  }
  return found;
}

const UNKNOWN_ROUTE =
  "points at a route that this clawmend has no record of. Set CLAWMEND_HOME to the folder named in the provider's " +
  "localService, or write the provider's own URL here. Nothing was changed.";
