import { hash } from "node:crypto";
import { join, sep } from "node:path";
import { type Route, routeBaseUrl } from "../../config/routes.ts";
import { vendorAt } from "../routing/vendors.ts";

export const VENDOR_PLUGIN_ID = "clawmend-endpoints";

/** A plugin with no code, in clawmend's home. */
export interface VendorManifest {
  folder: string;
  /** The text of each file, by its path. */
  files: Map<string, string>;
}

export function isVendorManifestFolder(path: string): boolean {
  return path.split(sep).at(-2) === VENDOR_PLUGIN_ID;
}

/**
 * Tells OpenClaw which vendor stands behind each of the relay's URLs, so that it goes on building that vendor's
 * requests itself: cache markers, beta headers, thinking formats.
 */
export function vendorManifest(home: string, routes: Route[], port: number): VendorManifest | undefined {
  const providerEndpoints = routes.flatMap((route) => {
    const endpointClass = vendorAt(route.upstream)?.endpointClass;
    const baseUrl = routeBaseUrl(route, port);
    // OpenClaw takes `/v1` off an Anthropic URL before it looks the URL up.
    return endpointClass ? [{ endpointClass, baseUrls: [...new Set([baseUrl, baseUrl.replace(/\/v1$/, "")])] }] : [];
  });
  if (providerEndpoints.length === 0) return undefined;

  const description = "Names the vendor behind each URL of the clawmend relay";
  const configSchema = { type: "object", additionalProperties: false };
  const manifest = JSON.stringify({ id: VENDOR_PLUGIN_ID, description, configSchema, providerEndpoints }, null, 2);
  // A new folder for new content: a running gateway notices a changed path, and not a changed file.
  const folder = join(home, VENDOR_PLUGIN_ID, hash("sha256", manifest).slice(0, 12));
  const files = new Map([
    [join(folder, "openclaw.plugin.json"), `${manifest}\n`],
    [join(folder, "index.mjs"), `export default { id: "${VENDOR_PLUGIN_ID}", register() {} };\n`],
  ]);
  return { folder, files };
}
