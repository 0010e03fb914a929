import { isDeepStrictEqual } from "node:util";
import { asArray, asObject, isObject, type JsonObject } from "../../protocols/json.ts";
import { isRawNumber, isRecord, readWholeJson } from "./json-reader.ts";

export interface Misfit {
  /** For the model. */
  text: string;
  /** OpenClaw may well run the call all the same: it converts some values, and its tools take other names for keys. */
  tolerated: boolean;
  /** Many clients read `null` as a key that was left out. */
  isNull?: boolean;
}

const TYPES = new Set(["string", "number", "integer", "boolean", "null", "array", "object"]);
const MAX_DEPTH = 64;
const LITERAL = /^\s*(?:true|false|null)\s*$/i;
/** Gemma writes these for quotes. */
const IN_QUOTE_TOKENS = /^<\|"\|>([^<]*)<\|"\|>$/;
/** A string with one of these may be meant as several items. */
const LIST_LIKE = /^$|^[[{]|[\s,;，、；]/;

/**
 * Walks a value beside a client's schema, and converts what has the wrong type and one reading. It checks types, enums
 * and required keys, and leaves the rest to the client: nothing is compiled, and no `pattern` is run.
 */
export class SchemaFit {
  readonly #root: unknown;
  /** Unions and references can make a small schema take for ever. */
  #stepsLeft: number;

  constructor(root: unknown, textLength: number) {
    this.#root = root;
    this.#stepsLeft = 10_000 + 4 * textLength;
  }

  /** A value that needs no change comes back as the same object, and so does one whose schema is too involved. */
  fit(value: unknown): { value: unknown; misfits: Misfit[] } {
    const misfits: Misfit[] = [];
    const fitted = this.#fit(value, this.#root, "", misfits, 0);
    return this.#stepsLeft < 0 ? { value, misfits: [] } : { value: fitted, misfits };
  }

  /** The schemas that the arguments' schema has for a key. */
  schemasOf(key: string): JsonObject[] {
    return this.#alternatives(this.#root).flatMap(({ properties }) =>
      Object.hasOwn(asObject(properties), key) ? [asObject(asObject(properties)[key])] : [],
    );
  }

  /** The value of a parameter that was written between tags, where a string has no quotes. */
  typed(key: string, text: string): unknown {
    const alternatives = this.schemasOf(key).flatMap((schema) => this.#alternatives(schema));
    const types = alternatives.flatMap((schema) => [...typesOf(schema), ...optionsOf(schema).map(typeOf)]);
    if (types.length > 0 && types.every((type) => type === "string")) return text;
    const value = readWholeJson(text);
    if (value === undefined || typeof value === "string") return text;
    return types.length === 0 || types.some((type) => hasType(value, type)) ? value : text;
  }

  #alternatives(schema: unknown, depth = 0): JsonObject[] {
    if (!isObject(schema) || !this.#step(depth)) return [];
    const inner = [this.#resolve(schema.$ref), ...[schema.allOf, schema.anyOf, schema.oneOf].flatMap(asArray)];
    return [schema, ...inner.flatMap((part) => this.#alternatives(part, depth + 1))];
  }

  #step(depth: number): boolean {
    this.#stepsLeft = depth > MAX_DEPTH ? -1 : this.#stepsLeft - 1;
    return this.#stepsLeft >= 0;
  }

  #resolve(reference: unknown): unknown {
    if (typeof reference !== "string" || !/^#(?:\/.{0,256})?$/.test(reference)) return undefined;
    const keys = reference.split("/").slice(1);
    return keys.reduce((node, key) => asObject(node)[key.replaceAll("~1", "/").replaceAll("~0", "~")], this.#root);
  }

  #fit(given: unknown, schema: unknown, path: string, misfits: Misfit[], depth: number): unknown {
    if (!this.#step(depth) || !isObject(schema) || (given === null && schema.nullable === true)) return given;
    let value = typeof given === "string" ? withoutQuoteTokens(given) : given;
    if (schema.$ref !== undefined) value = this.#fit(value, this.#resolve(schema.$ref), path, misfits, depth + 1);
    for (const part of asArray(schema.allOf)) value = this.#fit(value, part, path, misfits, depth + 1);
    for (const union of [schema.anyOf, schema.oneOf]) {
      if (Array.isArray(union) && union.length > 0) value = this.#fitUnion(value, union, path, misfits, depth + 1);
    }

    const types = typesOf(schema);
    if (types.length > 0 && !types.some((type) => hasType(value, type))) {
      const converted = (types.includes("array") ? listInElement(value, schema) : undefined) ?? convert(value, types);
      if (converted === undefined) {
        const text = `${labelOf(path)} must be of type ${types.join(" or ")}, not ${typeOf(value)}`;
        misfits.push({ text, tolerated: types.some((type) => openClawConverts(value, type)), isNull: value === null });
        return value;
      }
      value = converted;
    }
    const options = optionsOf(schema);
    this.#stepsLeft -= (options.length + asArray(schema.required).length) / 100;
    if (options.length > 0) return fitOption(value, options, path, misfits);
    if (Array.isArray(value)) return this.#fitItems(value, schema, path, misfits, depth + 1);
    return isRecord(value) ? this.#fitMembers(value, schema, path, misfits, depth + 1) : value;
  }

  #fitUnion(value: unknown, branches: unknown[], path: string, misfits: Misfit[], depth: number): unknown {
    const tries: { value: unknown; misfits: Misfit[] }[] = [];
    for (const branch of branches) {
      const found: Misfit[] = [];
      const fitted = this.#fit(value, branch, path, found, depth);
      if (fitted === value && found.length === 0) return value;
      tries.push({ value: fitted, misfits: found });
    }
    const readings = tries.filter((one) => one.misfits.length === 0).map((one) => one.value);
    if (readings.length > 0 && readings.every((reading) => isDeepStrictEqual(reading, readings[0]))) return readings[0];
    const reasons = tries.slice(0, 4).flatMap((one) => one.misfits[0]?.text.slice(0, 200) ?? []);
    const tolerated = tries.some((one) => one.misfits.every((misfit) => misfit.tolerated));
    misfits.push({
      text: reasons.join(", or ") || `${labelOf(path)} has none of the allowed types`,
      tolerated,
      isNull: value === null,
    });
    return value;
  }

  #fitItems(items: unknown[], schema: JsonObject, path: string, misfits: Misfit[], depth: number): unknown[] {
    const leading = asArray(schema.prefixItems ?? schema.items);
    if (this.#stepsLeft < 0) return items;
    const fitted = items.map((item, index) =>
      this.#fit(item, leading[index] ?? schema.items, `${path}[${index}]`, misfits, depth),
    );
    return fitted.every((item, index) => item === items[index]) ? items : fitted;
  }

  #fitMembers(object: JsonObject, schema: JsonObject, path: string, misfits: Misfit[], depth: number): JsonObject {
    const properties = asObject(schema.properties);
    const others = schema.patternProperties === undefined ? schema.additionalProperties : undefined;
    const prefix = path === "" ? "" : `${path}.`;
    let fitted = object;
    let hasOtherKeys = false;
    for (const key of Object.keys(object)) {
      const known = Object.hasOwn(properties, key);
      hasOtherKeys ||= !known;
      const value = this.#fit(object[key], known ? properties[key] : others, prefix + key, misfits, depth);
      if (value === object[key]) continue;
      if (fitted === object) fitted = { ...object };
      fitted[key] = value;
    }
    for (const key of asArray(schema.required)) {
      if (typeof key !== "string" || Object.hasOwn(object, key)) continue;
      misfits.push({ text: `${labelOf(prefix + key)} is required`, tolerated: hasOtherKeys });
      this.#stepsLeft--;
    }
    return fitted;
  }
}

function labelOf(path: string): string {
  return path === "" ? "the arguments" : JSON.stringify(path.slice(0, 120));
}

/** None if the schema names a type that we do not know. */
function typesOf({ type, nullable }: JsonObject): string[] {
  if (typeof type === "string" && TYPES.has(type) && nullable !== true) return [type];
  const named = Array.isArray(type) ? type.slice(0, TYPES.size + 1) : [type];
  const types = named.map((one) => (typeof one === "string" ? one.toLowerCase() : ""));
  if (types.length === 0 || types.length > TYPES.size || !types.every((one) => TYPES.has(one))) return [];
  return nullable === true ? [...types, "null"] : types;
}

function optionsOf(schema: JsonObject): unknown[] {
  return schema.const === undefined ? asArray(schema.enum) : [schema.const];
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (isRawNumber(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

function plain(value: unknown): unknown {
  return isRawNumber(value) ? Number(value.rawJSON) : value;
}

function hasType(value: unknown, type: string): boolean {
  return type === "integer" ? Number.isInteger(plain(value)) : typeOf(value) === type;
}

function withoutQuoteTokens(text: string): string {
  return (text.startsWith("<|") ? IN_QUOTE_TOKENS.exec(text)?.[1] : undefined) ?? text;
}

/** A server that reads arguments from XML makes `{"item": […]}` of a list, and some models number its items. */
function listInElement(value: unknown, { items }: JsonObject): unknown[] | undefined {
  if (!isRecord(value)) return undefined;
  const keys = Object.keys(value);
  const [first] = keys;
  const isNumbered = keys.every((key, index) => key === String(index));
  if (first === undefined || !(isNumbered || keys.join() === "item")) return undefined;
  const { type, properties } = asObject(items);
  const mayBeAnItem = properties ? Object.hasOwn(asObject(properties), first) : type === undefined || type === "object";
  if (mayBeAnItem) return undefined;
  return isNumbered ? Object.values(value) : [value.item].flat();
}

function convert(value: unknown, types: string[]): unknown {
  if (typeof value === "string") {
    let decoded = readWholeJson(LITERAL.test(value) ? value.toLowerCase() : value);
    if (typeof decoded === "string") decoded = readWholeJson(decoded);
    if (decoded !== undefined && types.some((type) => hasType(decoded, type))) return decoded;
    return types.includes("array") && decoded === undefined && !LIST_LIKE.test(value) ? [value] : undefined;
  }
  if (value === null || Array.isArray(value)) return undefined;
  if (types.includes("string")) return isRecord(value) || types.includes("array") ? undefined : JSON.stringify(value);
  return types.includes("array") && !(isRecord(value) && isKeyedList(value)) ? [value] : undefined;
}

/** `{}`, `{"0": …}` or `{"item": […]}` may be the list itself, and not its one item. */
function isKeyedList(object: JsonObject): boolean {
  const values = Object.values(object);
  return values.length === 0 || "0" in object || (values.length === 1 && Array.isArray(values[0]));
}

function openClawConverts(value: unknown, type: string): boolean {
  if (value === null) return true;
  if (type === "array") return !(typeof value === "string" && /^\s*\[/.test(value));
  if (typeof plain(value) === "object" || type === "object") return false;
  return type === "string" || (value !== "" && Number.isFinite(Number(plain(value))));
}

function fitOption(value: unknown, options: unknown[], path: string, misfits: Misfit[]): unknown {
  const given = plain(value);
  if (options.includes(given) || (typeof given === "object" && given !== null)) return value;
  const folded = String(given).trim().toLowerCase();
  const alike = options.filter((option) => typeof option !== "object" && String(option).toLowerCase() === folded);
  if (alike.length === 1 && given !== null) return alike[0];
  const shown = options.slice(0, 20).filter((option) => option === null || typeof option !== "object");
  misfits.push({
    text: `${labelOf(path)} must be one of ${JSON.stringify(shown)}`,
    tolerated: given === null,
    isNull: given === null,
  });
  return value;
}
