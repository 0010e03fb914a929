import { HEALTH_PATH, readRoutes, relayOrigin } from "../../config/routes.ts";
import { isObject } from "../../protocols/json.ts";
import type { ConfigDocument } from "../config/document.ts";
import { parseRouteUrl } from "../route-url.ts";
import { readSettings } from "../settings.ts";
import type { Target } from "./plan.ts";
import { isVendorManifestFolder, vendorManifest } from "./vendor-manifest.ts";

export interface RelayMove {
  /** A part of the config, or of setup's receipt, as it is with the relay on its new port. */
  moved<Value>(value: Value): Value;
  newFiles: [path: string, text: string][];
}

/** Unlike another setup, it changes nothing but the port. */
export function relayMove({ home, install }: Target, config: ConfigDocument, from: number, to: number): RelayMove {
  const routes = readRoutes(home).filter((route) => route.install === install.configFile && !route.retired);
  const oldFolder = readSettings(config).plugins?.load?.paths?.find(isVendorManifestFolder);
  const manifest = oldFolder ? vendorManifest(home, routes, to) : undefined;

  function movedText(text: string): string {
    if (manifest && text === oldFolder) return manifest.folder;
    const isRelay = parseRouteUrl(text)?.port === from || text === relayOrigin(from) + HEALTH_PATH;
    return isRelay ? text.replace(relayOrigin(from), relayOrigin(to)) : text;
  }
  function moved(value: unknown): unknown {
    if (typeof value === "string") return movedText(value);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, moved(inner)]));
    if (!Array.isArray(value)) return value;
    const isPort = (at: number): boolean =>
      value.includes("--managed") && value[at - 1] === "--port" && value[at] === String(from);
    return value.map((item, at) => (isPort(at) ? String(to) : moved(item)));
  }
  return { moved: moved as RelayMove["moved"], newFiles: [...(manifest?.files ?? [])] };
}
