import { LRUCache } from "lru-cache";
import { fingerprintSecrets, fingerprintShapes } from "./redact.ts";

/** In such a name a colon begins a tag or a rule, and not a value, as in `top-secret:7b` and `api_key:required`. */
const PLAIN_NAME = /^[\w./:@+[\]-]*$/;

/** Names repeat, so a turn pays for one look-up. */
const masked = new LRUCache<string, string>({
  max: 500,
  memoMethod: (name) => (PLAIN_NAME.test(name) ? fingerprintShapes(name) : fingerprintSecrets(name)),
});

/** For a name that a client or a model chose, before it is stored. A model's is a key where two settings were swapped. */
export function maskName(name: string): string {
  return masked.memo(name);
}
