import type { Words } from "../../journal/causes.ts";
import type { Problem, Unchecked } from "../judgement.ts";
import type { ModelRule, Scene } from "../rules/rule.ts";
import { shown } from "../rules/text/shown.ts";
import { shortened } from "../values/wording.ts";
import { conflictAmong, givenTwice } from "./conflict.ts";
import type { Contract, Validation } from "./contract.ts";
import { fieldsOf } from "./fields.ts";
import { isNumeric } from "./reading/labels.ts";
import { isBlank, type Place } from "./reading/node.ts";
import { placesIn, placesOf } from "./reading/places.ts";
import { type Reading, readOutput } from "./reading/read.ts";
import { type Position, rowReader } from "./rows.ts";
import { schemaProblems } from "./schema/check.ts";

export interface Consultation {
  field?: string;
  rule: ModelRule;
  value: unknown;
  scene: Scene;
}

export interface Checked {
  problems: Problem[];
  unchecked: Unchecked[];
  /** Every field of the output, with each value given for it. A path such as `items[].amount` has one list. */
  readonly fields: Map<string, unknown[]>;
  /** The fields that the contract names. */
  named: string[];
  consultations: Consultation[];
}

/** The model reads the problems, so they must fit in a prompt. */
const MOST_PROBLEMS = 20;
const MOST_PER_FIELD = 5;
const LONGEST_MESSAGE = 600;
const NO_SOURCE: Words = { en: "there is no source text to compare with", zh: "没有可供对照的原文" };

/** All that can be checked without a model. */
export function checkOutput(contract: Contract, text: string, context: { source?: string; now: number }): Checked {
  const { validations, vocabulary, notation, schema } = contract;
  const named = [
    ...new Set([...validations.flatMap(({ field }) => field ?? []), ...(schema?.shape.properties.keys() ?? [])]),
  ];
  const reading = readOutput(contract, text);
  if ("unreadable" in reading) {
    const problems = bounded([{ rule: "unreadable", kind: "form", message: reading.unreadable }]);
    return { problems, unchecked: [], fields: new Map(), named, consultations: [] };
  }

  const found = new Map<string, Place[]>();
  const starts = new Map<string, Place[]>();
  function places(field: string): Place[] {
    if (!found.has(field)) found.set(field, placesOf(reading as Reading, vocabulary, field, starts));
    return found.get(field) ?? [];
  }
  const valuesOf = rowReader((path) => {
    for (const place of places(path)) {
      const conflict = conflictAmong(place, place.nodes, notation, context.now);
      if (conflict && checked.problems.length < MOST_PROBLEMS) checked.problems.push(conflict);
    }
    return places(path);
  });

  let fields: Map<string, unknown[]> | undefined;
  const checked: Checked = {
    problems: reading.repeats.map(({ field, values }) => givenTwice(field, values)),
    unchecked: [],
    named,
    consultations: [],
    get fields() {
      fields ??= fieldsOf(reading, contract, named);
      return fields;
    },
  };
  if (schema)
    checked.problems.push(
      ...schemaProblems(schema, reading, contract, text.length, context.now).slice(0, MOST_PROBLEMS),
    );

  for (const validation of validations) {
    const { field, rules } = validation;
    const scene = { output: text, field, valuesOf, source: context.source, notation, now: context.now };
    const runnable = rules.filter((rule) => !rule.needsSource || context.source !== undefined);
    for (const { type } of rules.filter((rule) => !runnable.includes(rule))) {
      checked.unchecked.push({ field, rule: type, reason: NO_SOURCE });
    }
    if (field === undefined) applyRules(checked, runnable, scene, undefined, reading.whole);
    else checkField(checked, { ...validation, field, rules: runnable }, places(field), scene, reading, contract);
  }
  checked.problems = bounded(checked.problems);
  return checked;
}

function checkField(
  checked: Checked,
  { field: path, optional, rules }: Validation & { field: string },
  places: Place[],
  scene: Scene & { valuesOf(path: string, from: Position): unknown[] },
  { asides, outline }: Reading,
  { vocabulary }: Contract,
): void {
  const { problems } = checked;
  const { output, source, notation, now } = scene;
  const limit = problems.length + MOST_PER_FIELD;
  const remarks = (places.length === 1 ? asides : [])
    .flatMap((aside) => placesIn(aside, vocabulary, path, !outline)[0]?.nodes ?? [])
    // JSON within a text is often a config, whose `database` is a file's name.
    .filter(({ value }) => !outline || (typeof value !== "object" && isNumeric(String(value))));
  for (const place of places) {
    const { nodes } = place;
    if (problems.length >= limit) return;
    const blank = nodes.find(({ value }) => isBlank(value));
    if (!optional && (nodes.length === 0 || blank)) {
      const { field } = place;
      problems.push({ field, rule: "missing", kind: "form", message: missing(field, blank, outline !== undefined) });
    }
    const given = blank ? nodes.filter(({ value }) => !isBlank(value)) : nodes;
    const conflict = conflictAmong(place, given, notation, now, remarks);
    if (conflict) problems.push(conflict);
    for (const [at, node] of given.entries()) {
      if (problems.length >= limit) return;
      const { value, record } = node;
      const listBelow = node.listBelow?.();
      const isRepeat = at > 0 && value === given[at - 1]?.value && record === undefined && !listBelow?.length;
      if (isRepeat || (optional && Array.isArray(value) && value.length === 0)) continue;
      const valuesOf = (other: string): unknown[] => scene.valuesOf(other, { path, place, node });
      applyRules(checked, rules, { output, field: path, valuesOf, source, notation, now, listBelow }, place, value);
    }
  }
}

function applyRules(
  checked: Checked,
  rules: Validation["rules"],
  scene: Scene,
  place: Place | undefined,
  value: unknown,
): void {
  for (const rule of rules) {
    if ("consult" in rule) {
      checked.consultations.push({ field: place?.field, rule, value, scene });
      continue;
    }
    const message = rule.check(value, scene);
    if (message) checked.problems.push({ field: place?.field, rule: rule.type, kind: "value", message });
  }
}

function missing(field: string, blank: { value: unknown } | undefined, isText: boolean): Words {
  if (blank?.value === null) return { en: "is null; expected a value", zh: "为 null；应给出具体的值" };
  if (blank) return { en: "is blank; expected a value", zh: "为空；应给出具体的值" };
  if (field.includes("[]")) {
    return { en: "is missing; expected a list with at least one item", zh: "缺失；应为至少有一项的列表" };
  }
  if (!isText || field.includes("[")) return { en: "is missing", zh: "缺失" };
  const line = shown(`${field}: …`);
  return { en: `is missing; expected a line such as ${line}`, zh: `缺失；应有一行形如 ${line}` };
}

/** The schema and a rule may find the same fault, and a long list the same fault in every item. */
function bounded(problems: Problem[]): Problem[] {
  const distinct = new Map<string, Problem>();
  for (const { field, rule, kind, message } of problems) {
    const isOnce = rule === "missing" || rule === "conflict";
    distinct.set(`${field}\0${rule}\0${isOnce ? "" : message.en}`, {
      ...(field !== undefined && { field: shortened(field, 200) }),
      rule,
      kind,
      message: { en: shortened(message.en, LONGEST_MESSAGE), zh: shortened(message.zh, LONGEST_MESSAGE) },
    });
  }
  return [...distinct.values()].slice(0, MOST_PROBLEMS);
}
