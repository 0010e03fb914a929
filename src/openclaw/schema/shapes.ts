import { isObject } from "../../protocols/json.ts";
import type { Place } from "../config/path.ts";

/**
 * As much of JSON Schema as tells where a value is wrong and what would fit. Whether a config is valid is for
 * OpenClaw's validator to say.
 */
export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minLength?: number;
}

export interface Misfit {
  path: Place;
  is: "unknown-key" | "missing" | "wrong-type" | "bad-value";
}

/** The alternatives for the value at `path`. None, if no such setting exists. */
export function shapesAt(root: Schema, path: Place): Schema[] {
  return path.reduce<Schema[]>(
    (shapes, step) => shapes.flatMap((shape) => childOf(shape, step) ?? []).flatMap(alternatives),
    alternatives(root),
  );
}

export function keysOf(shapes: Schema[]): string[] {
  return [...new Set(shapes.flatMap(({ properties = {} }) => Object.keys(properties)))];
}

export function choicesOf(shapes: Schema[]): unknown[] {
  return [...new Set(shapes.flatMap((shape) => shape.enum ?? ("const" in shape ? [shape.const] : [])))];
}

export function typesOf(shapes: Schema[]): string[] {
  return [...new Set(shapes.flatMap(({ type }) => type ?? []))];
}

export function fits(shapes: Schema[], value: unknown): boolean {
  return shapes.length > 0 && misfitsIn(shapes, value, []).length === 0;
}

/** Judged by the alternative that the value comes closest to. */
export function misfitsIn(shapes: Schema[], value: unknown, path: Place): Misfit[] {
  const ofType = shapes.filter((shape) => hasType(shape, value));
  if (ofType.length === 0) return [{ path, is: "wrong-type" }];
  return ofType.map((shape) => misfitsOf(shape, value, path)).reduce((a, b) => (b.length < a.length ? b : a));
}

function misfitsOf(shape: Schema, value: unknown, path: Place): Misfit[] {
  if (typeof value !== "object" || value === null) return isAllowed(shape, value) ? [] : [{ path, is: "bad-value" }];
  const members: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  const inside = members.flatMap(([step, member]): Misfit[] => {
    const child = childOf(shape, step);
    const place = [...path, step];
    return child ? misfitsIn(alternatives(child), member, place) : [{ path: place, is: "unknown-key" }];
  });
  const missing = (shape.required ?? []).filter((key) => !(key in value || "default" in (childOf(shape, key) ?? {})));
  return [...inside, ...missing.map((key): Misfit => ({ path: [...path, key], is: "missing" }))];
}

function isAllowed(shape: Schema, value: unknown): boolean {
  const { minimum = -Infinity, exclusiveMinimum = -Infinity, maximum = Infinity, minLength = 0 } = shape;
  const choices = choicesOf([shape]);
  if (choices.length > 0) return choices.includes(value);
  if (typeof value === "number") return value >= minimum && value > exclusiveMinimum && value <= maximum;
  return typeof value !== "string" || value.length >= minLength;
}

function hasType({ type }: Schema, value: unknown): boolean {
  const actual = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return [type ?? actual].flat().some((one) => one === actual || (one === "integer" && Number.isInteger(value)));
}

function childOf(shape: Schema, step: string | number): Schema | undefined {
  const { properties = {}, additionalProperties = true, items } = shape;
  if (typeof step === "number") return hasType(shape, []) ? (isObject(items) ? items : {}) : undefined;
  if (!hasType(shape, {})) return undefined;
  if (Object.hasOwn(properties, step)) return isObject(properties[step]) ? properties[step] : {};
  return additionalProperties === true ? {} : additionalProperties || undefined;
}

function alternatives(schema: Schema): Schema[] {
  // Beside `properties`, a union only says which of them go together.
  const union = schema.properties ? undefined : (schema.anyOf ?? schema.oneOf);
  return union ? union.flatMap(alternatives) : [schema];
}
