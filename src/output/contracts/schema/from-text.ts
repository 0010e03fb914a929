import type { Problem } from "../../judgement.ts";
import { shown } from "../../rules/text/shown.ts";
import { readNumber } from "../../values/number.ts";
import { conflictAmong } from "../conflict.ts";
import type { Contract } from "../contract.ts";
import { isBlank, type Node } from "../reading/node.ts";
import { recordsIn } from "../reading/places.ts";
import type { Name } from "../vocabulary.ts";
import type { Shape } from "./shape.ts";

const MOST_PROBLEMS = 10;
const BOOLEANS: [RegExp, boolean][] = [
  [/^(?:true|yes|是|✅|✓)$/i, true],
  [/^(?:false|no|否|❌|✗)$/i, false],
];

/** Labelled text as the data that the schema asks for. Undefined if it has none of the schema's fields. */
export function dataFromText(
  root: Node,
  rootShape: Shape,
  contract: Contract,
  now: number,
  problems: Problem[],
): unknown {
  const { vocabulary, notation } = contract;
  const report = (problem: Problem | undefined): void => {
    if (problem && problems.length < MOST_PROBLEMS) problems.push(problem);
  };
  const join = (path: string, name: string): string => (path ? `${path}.${name}` : name);
  const names = new Map<Shape, Name[]>();

  function namesOf(shape: Shape, path: string): Name[] {
    const general = (name: string): string => join(path.replace(/\[\d+\]/g, "[]"), name);
    const nameOf = (written: string): Name => {
      const last = vocabulary.pathOf(general(written)).at(-1);
      return typeof last === "object" && last.written === written ? last : vocabulary.flatNameOf(written);
    };
    if (!names.has(shape)) names.set(shape, [...shape.properties.keys()].map(nameOf));
    return names.get(shape) ?? [];
  }

  function objectOf(node: Node, shape: Shape, path: string): Record<string, unknown> | undefined {
    const entries: [string, unknown][] = [];
    for (const name of namesOf(shape, path)) {
      const inner = shape.properties.get(name.written) as Shape;
      const value = memberOf(node, node.members(name), inner, join(path, name.written));
      if (value !== undefined) entries.push([name.written, value]);
    }
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  function memberOf(parent: Node, nodes: Node[], shape: Shape, field: string): unknown {
    if (shape.types.includes("array")) {
      if (nodes.length > 0)
        return listOf(
          nodes.flatMap((node) => node.items() ?? []),
          shape,
          field,
        );
      const rows = parent === root && shape.items ? recordsIn(root, namesOf(shape.items, `${field}[]`)) : [];
      return rows.length > 0 ? listOf(rows, shape, field) : undefined;
    }
    // A column is no single value.
    if (
      nodes.length > 1 &&
      nodes.every(({ record }) => record !== undefined) &&
      nodes[0]?.record !== nodes[1]?.record
    ) {
      return undefined;
    }
    report(conflictAmong({ field }, nodes, notation, now));
    const node = nodes.length > 1 ? (nodes.find(({ isProse }) => !isProse) ?? nodes[0]) : nodes[0];
    return node && dataOf(node, shape, field);
  }

  function listOf(items: Node[], shape: Shape, field: string): unknown[] {
    return items.map((item, at) => (shape.items ? dataOf(item, shape.items, `${field}[${at}]`) : item.value) ?? null);
  }

  function dataOf(node: Node, shape: Shape, field: string): unknown {
    const { types } = shape;
    const object = types.includes("object") ? objectOf(node, shape, field) : undefined;
    if (object) return object;
    const text = String(node.value);
    if (isBlank(text)) return types.includes("null") ? null : undefined;
    if (types.includes("string")) return text;
    const numbers = types.includes("number") || types.includes("integer") ? readNumber(text, notation) : [];
    if (numbers.length > 1) {
      const [written, readings] = [shown(text), numbers.slice(0, 3)];
      const en = `${written} is ambiguous: it may be ${readings.join(" or ")}; expected one plain number`;
      report({
        field,
        rule: "schema",
        kind: "form",
        message: { en, zh: `${written} 有歧义：可能是 ${readings.join(" 或 ")}；应只写一个明确的数字` },
      });
    }
    if (numbers.length > 0) return Number(numbers[0]);
    return (types.includes("boolean") ? BOOLEANS.find(([words]) => words.test(text))?.[1] : undefined) ?? text;
  }

  if (rootShape.types.includes("object")) return objectOf(root, rootShape, "");
  if (!rootShape.types.includes("array")) return dataOf(root, rootShape, "");
  const items = rootShape.items?.properties.size ? recordsIn(root, namesOf(rootShape.items, "[]")) : root.items();
  return items?.length ? listOf(items, rootShape, "") : undefined;
}
