import { redactWith } from "../../journal/redact.ts";
import { type Place, valueAt } from "../../openclaw/config/path.ts";
import { hasVariable, withVariables } from "../../openclaw/config/variables.ts";
import { askOpenClaw } from "../../openclaw/schema/ask.ts";
import type { Answers, Issue } from "../../openclaw/schema/questions.ts";
import { keysOf, type Schema, shapesAt } from "../../openclaw/schema/shapes.ts";
import { asArray, asObject, isObject } from "../../protocols/json.ts";
import type { Patient } from "../patient.ts";

type Asker = Omit<Patient, "settings">;

type Data = Record<string, unknown>;

export interface PlacedIssue extends Omit<Issue, "path"> {
  /** Where it is written, or would have to be. */
  path: Place;
}

export async function ask<Name extends keyof Answers>(
  patient: Asker,
  name: Name,
  data: Data,
): Promise<Answers[Name] | undefined> {
  const { home, install, openclaw, gatewayEnv: env } = patient;
  return openclaw && (await askOpenClaw({ home, install, openclaw, env }, name, data));
}

/** Why OpenClaw would refuse `data`, with each path as it is in `written`. Nothing, if it cannot be asked. */
export async function issuesOf(patient: Asker, data: Data, written = data): Promise<PlacedIssue[] | undefined> {
  return (await remarksOn(patient, data, written))?.filter(({ isWarning }) => !isWarning);
}

/** The issues, and the validator's warnings. */
export async function remarksOn(patient: Asker, data: Data, written = data): Promise<PlacedIssue[] | undefined> {
  const resolved = withVariables(data, patient.gatewayEnv) as Data;
  return (await ask(patient, "issues", resolved))
    ?.map((issue) => ({
      ...issue,
      message: redactWith(patient.gatewayEnv, issue.message),
      path: placeOf(written, issue.path),
    }))
    .filter(({ path, message }) => {
      // The gateway may have a variable that we lack, but its value will be a string there too.
      const value = valueAt(resolved, path);
      return !hasVariable(value) || /expected (number|boolean|array|object)/.test(message);
    });
}

/** With `agents.list`, which OpenClaw still reads, though its schema has only `agents.entries`. */
export async function schemaOf(patient: Asker, data: Data): Promise<Schema | undefined> {
  const schema = await ask(patient, "schema", {
    plugins: isObject(data.plugins) ? withVariables(data.plugins, patient.gatewayEnv) : {},
  });
  const usable = schema ?? (data.plugins === undefined ? undefined : await ask(patient, "schema", {}));
  const agents = usable?.properties?.agents;
  const [entry] = usable ? shapesAt(usable, ["agents", "entries", "id"]) : [];
  if (agents?.properties && entry && !keysOf([agents]).includes("list")) {
    const items = { ...entry, properties: { ...entry.properties, id: { type: "string" } } };
    agents.properties.list = { type: "array", items };
  }
  return usable;
}

/** OpenClaw joins a path with dots, even where a key holds one, and names a listed agent by its id. */
export function placeOf(data: Data, dotted: string): Place {
  const place: Place = [];
  let rest = dotted.replace(/^<root>$/, "").replace(/\[(\d+)\]/g, ".$1");
  const [, id] = /^agents\.entries\.([^.]+)/.exec(rest) ?? [];
  const listed = asArray(valueAt(data, ["agents", "list"])).findIndex(
    (one) => String(asObject(one).id).toLowerCase() === id,
  );
  if (listed >= 0) rest = rest.replace(/^agents\.entries\.[^.]+/, `agents.list.${listed}`);
  while (rest !== "") {
    const parent = valueAt(data, place);
    const keys = Object.keys(asObject(parent)).filter((key) => rest === key || rest.startsWith(`${key}.`));
    const step = keys.sort((a, b) => b.length - a.length)[0] ?? (rest.split(".", 1)[0] as string);
    place.push(Array.isArray(parent) && /^\d+$/.test(step) ? Number(step) : step);
    rest = rest.slice(step.length + 1);
  }
  return place;
}
