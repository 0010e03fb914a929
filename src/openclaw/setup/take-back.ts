import type { Route } from "../../config/routes.ts";
import { type ConfigDocument, configError } from "../config/document.ts";
import { applySettings, type Edit, type Setting, undoEdits } from "../config/edit.ts";
import type { Path } from "../config/path.ts";
import { parseRouteUrl } from "../route-url.ts";
import { providerPath, providersOf, readSettings } from "../settings.ts";
import { isRelayService } from "./local-service.ts";
import { PLUGIN_ID, pluginFolder } from "./plugin.ts";
import { isVendorManifestFolder, VENDOR_PLUGIN_ID } from "./vendor-manifest.ts";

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
  const ourIds = [PLUGIN_ID, VENDOR_PLUGIN_ID];
  const ourFolders = (settings.plugins?.load?.paths ?? []).filter(
    (path) => path === pluginFolder(packageRoot) || isVendorManifestFolder(path),
  );
  // Alone in the list, our ids are what keeps other plugins out.
  const allowsOthers = settings.plugins?.allow?.some((id) => !ourIds.includes(id));
  const found: Setting[] = [
    ...ourIds.map((id) => removed(["plugins", "entries", id])),
    ...ourFolders.map((is) => removed(["plugins", "load", "paths", { is }])),
    ...(allowsOthers ? ourIds.map((is) => removed(["plugins", "allow", { is }])) : []),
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
