import type { EffectRule } from "../../../config/schema.ts";
import type { JsonObject } from "../../../protocols/json.ts";
import type { WriteKey } from "../../write.ts";
import type { Argument } from "../simple-command.ts";
import { fieldText } from "./body.ts";
import { hasExpansion, splitAt } from "./options.ts";
import type { KeyPlace, Service } from "./services.ts";

const STANDARD_HEADER = "Idempotency-Key";

interface Carriers {
  headers: readonly Argument[];
  fields: JsonObject;
  pathKey?: string;
  /** Whether the URL and the body hold no expansion. */
  known: boolean;
}

/** The key that the request brings, or the header in which it may be given ours. */
export interface Keying {
  key: WriteKey;
  header?: string;
}

export function keyPlaceOf(method: string, service?: Service, rule?: EffectRule): KeyPlace | undefined {
  const builtIn = (service?.key?.methods ?? ["POST"]).includes(method) ? service?.key : undefined;
  if (!rule?.key_header && !rule?.key_lifetime) return builtIn;
  return { header: rule.key_header ?? builtIn?.header ?? STANDARD_HEADER, lifetimeMs: rule.key_lifetime ?? 0 };
}

export function keyingOf(place: KeyPlace | undefined, carriers: Carriers): Keying | undefined {
  // A key sent to a service that we do not know is recorded, but promises nothing.
  const own = ownKey(place ?? { header: STANDARD_HEADER, lifetimeMs: 0 }, carriers);
  const lifetimeMs = place?.lifetimeMs ?? 0;
  if (own) return own.known && own.text ? { key: { own: own.text, lifetimeMs } } : undefined;
  // A file or a variable of headers may hold a key already.
  const seesAllHeaders = carriers.headers.every(({ text, known }) => known || /^[\w-]+:/.test(text));
  return place?.header && seesAllHeaders ? { key: { lifetimeMs }, header: place.header } : undefined;
}

function ownKey(place: KeyPlace, { headers, fields, pathKey, known }: Carriers): Argument | undefined {
  if (place.header) {
    const wanted = place.header.toLowerCase();
    const [, value] = headers.map((line) => splitAt(line, ":")).find(([name]) => name.toLowerCase() === wanted) ?? [];
    return value && { text: value.text.trim(), known: value.known };
  }
  const value = place.field ? fields[place.field] : pathKey;
  if (value == null || (place.enabledBy && fieldText(fields[place.enabledBy]) !== "true")) return undefined;
  const text = fieldText(value);
  return { text, known: known || !hasExpansion(text) };
}
