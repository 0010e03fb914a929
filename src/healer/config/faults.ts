import { isWithin, type Place, valueAt } from "../../openclaw/config/path.ts";
import { withVariables } from "../../openclaw/config/variables.ts";
import { keysOf, type Misfit, misfitsIn, shapesAt } from "../../openclaw/schema/shapes.ts";
import { asObject } from "../../protocols/json.ts";
import { type Chart, isStray } from "./chart.ts";
import type { PlacedIssue } from "./oracle.ts";

/** One setting that OpenClaw refuses. `rule`: it fits the schema, and breaks a rule that only the message names. */
export interface Fault extends PlacedIssue {
  is: Misfit["is"] | "rule";
}

const NAMES_KEYS = /unrecognized keys?:|additional properties:|unsupported key/i;
const NAMES_MISSING = /required property ['"](.+?)['"]/;

/** OpenClaw often blames a whole section, with "Invalid input". The schema narrows that down. */
export function faultsOf(chart: Chart, issues: PlacedIssue[]): Fault[] {
  const all = issues.flatMap((issue) => narrowed(chart, issue));
  const distinct = [
    ...new Map(all.toReversed().map((fault) => [JSON.stringify(fault.path), fault])).values(),
  ].reverse();
  // A key that is missing is most often there, misspelt. A union's other branches complain about a whole section.
  const hasStranger = (path: Place): boolean =>
    distinct.some(
      (other) =>
        other.is === "unknown-key" && isWithin(other.path, path.slice(0, -1)) && other.path.length === path.length,
    );
  const isExplained = ({ path }: Fault): boolean =>
    distinct.some((other) => other.path.length > path.length && isWithin(other.path, path));
  return distinct.filter(
    (fault) => !(fault.is === "missing" && hasStranger(fault.path)) && !(fault.is === "rule" && isExplained(fault)),
  );
}

/** With the unknown keys beside it, which OpenClaw may not have named. */
function missingAt({ config, schema }: Chart, { message }: PlacedIssue, path: Place): Fault[] {
  const parent = path.slice(0, -1);
  const strangers = misfitsIn(shapesAt(schema ?? {}, parent), valueAt(config.data, parent), parent).filter(
    (misfit) => misfit.is === "unknown-key" && misfit.path.length === path.length,
  );
  return [{ path, is: "missing" as const }, ...strangers].map((misfit) => ({ message, ...misfit }));
}

function narrowed(chart: Chart, issue: PlacedIssue): Fault[] {
  const { patient, config, schema } = chart;
  const { path, message } = issue;
  const value = withVariables(valueAt(config.data, path), patient.gatewayEnv);
  if (value === undefined) return missingAt(chart, issue, path);
  if (/^unknown channel id/.test(message)) return [{ ...issue, is: "unknown-key" }];
  const shapes = schema ? shapesAt(schema, path) : [];
  const isNoEntry = !Object.keys(asObject(value)).some((key) => keysOf(shapes).includes(key));
  if (schema && isNoEntry && isStray(schema, path)) return [{ ...issue, is: "unknown-key" }];
  const misfits = shapes.length > 0 ? misfitsIn(shapes, value, path) : [];

  if (NAMES_KEYS.test(message)) {
    const named = Object.keys(asObject(value)).filter((key) => message.includes(`"${key}"`));
    if (named.length > 0) return named.map((key) => ({ message, path: [...path, key], is: "unknown-key" }));
  }
  const missing = NAMES_MISSING.exec(message)?.[1];
  if (missing && valueAt(value, [missing]) === undefined && typeof value === "object")
    return missingAt(chart, issue, [...path, missing]);
  return misfits.length > 0 ? misfits.map((misfit) => ({ ...issue, ...misfit })) : [{ ...issue, is: "rule" }];
}
