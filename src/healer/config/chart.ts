import type { Words } from "../../journal/causes.ts";
import { type ConfigDocument, whereIs } from "../../openclaw/config/document.ts";
import { formatPath, type Place, valueAt } from "../../openclaw/config/path.ts";
import { keysOf, type Schema, shapesAt } from "../../openclaw/schema/shapes.ts";
import type { Fix } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { type Background, wideningOf } from "./access.ts";
import { type EditAction, edited } from "./edits.ts";
import { plainReadingsOf } from "./plain-readings.ts";
import { earlierConfig } from "./snapshots.ts";

/** A config that parses, and what is known about it. */
export interface Chart {
  patient: Patient;
  config: ConfigDocument;
  /** Loaded only if OpenClaw has found fault. */
  schema?: Schema;
  background: Background;
}

export interface Edit extends Fix {
  actions: EditAction[];
}

export function backgroundOf(patient: Patient, schema: Schema | undefined): Background {
  let earlier: { data: unknown } | undefined;
  return {
    install: patient.install,
    isKnown: (path) => !schema || isKnown(schema, path),
    get earlier() {
      earlier ??= { data: earlierConfig(patient)?.data };
      return earlier.data;
    },
  };
}

/** The schema leaves `channels` open for plugins, and OpenClaw then refuses a name that none of them has. */
function isKnown(schema: Schema, path: Place): boolean {
  const [section, channel] = path;
  const channels = schema.properties?.channels?.properties;
  if (section === "channels" && channel !== undefined && channels && !(channel in channels)) return false;
  // A list where none belongs is still that setting's value.
  const isStep = (step: string | number, at: number): boolean =>
    typeof step === "string" || shapesAt(schema, path.slice(0, at + 1)).length > 0;
  const place = path.filter(isStep);
  return shapesAt(schema, place).length > 0 && !isStray(schema, place);
}

/** A setting of a provider or an agent that stands beside them, and so passes for the name of another. */
export function isStray(schema: Schema, path: Place): boolean {
  const key = String(path.at(-1));
  return !keysOf(shapesAt(schema, path.slice(0, -1))).includes(key) && keysOf(shapesAt(schema, path)).includes(key);
}

export function isReadOnly({ gatewayEnv }: Patient): boolean {
  return gatewayEnv.OPENCLAW_CONFIG_READONLY === "1" || gatewayEnv.OPENCLAW_NIX_MODE === "1";
}

/** The config after a fix. Nothing, if the handlers would refuse it. */
export function tried({ config, background }: Chart, { actions }: Edit, unasked = false): ConfigDocument | undefined {
  try {
    return actions.reduce((before, action) => {
      const after = edited(before, action);
      const reason = wideningOf(before.data, after.data, background, unasked);
      if (reason) throw new Error(reason.en);
      return after;
    }, config);
  } catch {
    return undefined;
  }
}

/** Those that the handlers would carry out. */
export function possible(chart: Chart, fixes: Edit[]): Edit[] {
  return fixes.flatMap((fix) => (tried(chart, fix, true) ? [fix] : tried(chart, fix) ? offered([fix], OPENS) : []));
}

/** A summary shows a choice or a scheme. The rest of a value may be a secret. */
export function plainFixes(chart: Chart, path: Place): Edit[] {
  const fixes = plainReadingsOf(path.join("."), valueAt(chart.config.data, path)).map((one) => {
    const shown = typeof one === "string" ? one.replace(/(?<=:\/\/).*/s, "…") : undefined;
    return setting(path, one, shown && `"${shown}"`);
  });
  return oneOrOffered(possible(chart, fixes));
}

const OPENS: Words = {
  en: "It puts in force a setting of yours that opens access.",
  zh: "这会使你写的一项放宽访问的设置生效。",
};
const SEVERAL: Words = { en: "It has more than one reading.", zh: "有不止一种理解方式。" };

/** One reading is repaired unasked. Several are offered. */
export function oneOrOffered<One extends Fix>(fixes: One[]): One[] {
  return fixes.length > 1 ? offered(fixes, SEVERAL) : fixes;
}

export function offered<One extends Fix>(fixes: One[], needsOwner: Words): One[] {
  return fixes.map((fix) => ({ needsOwner, ...fix }));
}

/** `file:line (setting)`, to start a sentence with. After a bare `apiKey:` the next word would be redacted. */
export function at({ config }: Chart, path: Place): string {
  return whereIs(config, path) + (path.length > 0 ? ` (${formatPath(path)})` : "");
}

/** `shown` is the value in words, where it is known to be no secret. */
export function setting(path: Place, value: unknown, shown?: string): Edit {
  const name = formatPath(path);
  const summary = shown
    ? { en: `Set ${name} to ${shown}`, zh: `将 ${name} 设为 ${shown}` }
    : { en: `Correct the value of ${name}`, zh: `更正 ${name} 的值` };
  return { summary, actions: [{ do: "config.set", path, value: value as null }] };
}

export function moving(path: Place, to: Place): Edit {
  const [from, target] = [formatPath(path), formatPath(to)];
  return {
    summary: { en: `Change ${from} to ${target}`, zh: `将 ${from} 改为 ${target}` },
    actions: [{ do: "config.move", path, to }],
  };
}

export function removing(path: Place): Edit {
  const name = formatPath(path);
  return { summary: { en: `Comment out ${name}`, zh: `注释掉 ${name}` }, actions: [{ do: "config.remove", path }] };
}

export const DOCTOR: Fix = {
  summary: { en: "Run `openclaw doctor --fix`", zh: "运行 `openclaw doctor --fix`" },
  actions: [{ do: "doctor" }],
  needsOwner: {
    en: "It may drop your comments and latest edits, and change other settings. A snapshot is taken first.",
    zh: "它可能丢弃你的注释和最近的修改，并改动其他设置。运行前会先保存快照。",
  },
};
