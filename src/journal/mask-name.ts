import { LRUCache } from "lru-cache";
import { fingerprintSecrets, fingerprintShapes } from "./redact.ts";
import { environmentSecrets } from "./redact-environment.ts";

/** In such a name a colon begins a tag, and not a value, as in `top-secret:7b`. */
const PLAIN_NAME = /^[\w./:@+[\]-]*$/;
/** A local server's stand-in for a key is often its provider's name, such as `lmstudio`. */
const SHORTEST_KEY = 20;

/** Names repeat, so a turn pays for one look-up. */
const masked = new LRUCache<string, string>({ max: 500, memoMethod: (name) => mask(name) });

/** For a name that a client or a model chose, before it is stored. A model's is a key where two settings were swapped. */
export function maskName(name: string): string {
  return masked.memo(name);
}

function mask(name: string): string {
  const keys = environmentSecrets().filter(({ length }) => length >= SHORTEST_KEY);
  return fingerprintShapes(PLAIN_NAME.test(name) ? name : fingerprintSecrets(name), keys);
}
