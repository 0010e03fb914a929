import { isDeepStrictEqual } from "node:util";
import { formatPath, type Place, valueAt } from "../../openclaw/config/path.ts";
import { hasVariable } from "../../openclaw/config/variables.ts";
import { choicesOf, fits, keysOf, type Schema, shapesAt } from "../../openclaw/schema/shapes.ts";
import { asObject, isObject } from "../../protocols/json.ts";
import { looksProtective } from "./access.ts";
import { CLOSED_UNASKED, FILE, RANKED } from "./access-rules.ts";
import {
  type Chart,
  type Edit,
  moving,
  offered,
  oneOrOffered,
  plainFixes,
  possible,
  removing,
  setting,
} from "./chart.ts";
import { type EditAction, sourceOf } from "./edits.ts";
import type { Fault } from "./faults.ts";
import { placesFor } from "./key-readings.ts";
import { nearest } from "./spelling.ts";
import { readingsOf } from "./values.ts";

const PROTECTIVE = {
  en: "It looks meant to restrict access or to hold a secret, and OpenClaw would start without it.",
  zh: "它看起来用于限制访问或保存密钥；注释掉后 OpenClaw 将在没有它的情况下启动。",
};
const NEEDED = { en: "What it sets would be out of use.", zh: "它所配置的内容将不再生效。" };
const CLOSES = {
  en: "It is the strictest choice, and may not be the one you meant.",
  zh: "这是最严格的选项，未必是你的本意。",
};

/** Without these, OpenClaw would start as another assistant, or with none. */
const LOAD_BEARING =
  /(^|\.)(workspace|agentDir|store|model|primary|baseUrl|api|agentId|id)$|^bindings\.|^(agents|models|channels|gateway|plugins)$/;

/** The fixes for one fault, best first. None of them widens access. */
export function remediesFor(chart: Chart, fault: Fault): Edit[] {
  const { path, is } = fault;
  const fixes =
    is === "unknown-key" ? forKey(chart, fault) : is === "missing" ? forMissing(chart, path) : forValue(chart, fault);
  const isSettled = fixes.some(({ needsOwner }) => !needsOwner);
  return isSettled ? fixes : [...possible(chart, disablingChannel(chart, fault)).slice(0, 1), ...fixes];
}

function forKey(chart: Chart, { path }: Fault): Edit[] {
  const { schema, config } = chart;
  const value = valueAt(config.data, path);
  const places = schema ? placesFor(schema, config.data, path) : [];
  const moves = oneOrOffered(places.map((to) => merging(chart, path, to)));
  const asBefore = moves.filter((_, at) =>
    isDeepStrictEqual(valueAt(chart.background.earlier, places[at] as Place), value),
  );
  const chosen = possible(chart, asBefore.length === 1 ? asBefore.map(({ needsOwner, ...fix }) => fix) : moves);
  if (chosen.some(({ needsOwner }) => !needsOwner)) return chosen;

  // Without the schema there is no telling a slip from a stray key.
  const isSection = isObject(value) && (path[0] === "channels" ? path.length === 2 : Object.keys(value).length > 5);
  const isHarmless = schema && places.length === 0 && !isSection && !looksProtective(path, value);
  const why = looksProtective(path, value) ? PROTECTIVE : NEEDED;
  return [...chosen, ...possible(chart, isHarmless ? [removing(path)] : offered([removing(path)], why))];
}

/** Into a section that exists, each member moves by itself. */
function merging({ config }: Chart, path: Place, to: Place): Edit {
  function steps(from: Place, target: Place): EditAction[] {
    const [value, there] = [valueAt(config.data, from), valueAt(config.data, target)];
    if (isDeepStrictEqual(value, there)) return [];
    if (!isObject(value) || !isObject(there)) return [{ do: "config.move", path: from, to: target }];
    return Object.keys(value).flatMap((key) => steps([...from, key], [...target, key]));
  }
  const isMerge = valueAt(config.data, to) !== undefined;
  return { ...moving(path, to), actions: [...steps(path, to), ...(isMerge ? removing(path).actions : [])] };
}

function forMissing(chart: Chart, path: Place): Edit[] {
  const sibling = (key: string): unknown => valueAt(chart.config.data, [...path.slice(0, -1), key]);
  const isModel = path.at(-3) === "models";
  const fromSibling = isModel && path.at(-1) === "name" ? sibling("id") : undefined;
  const byName = isModel && path.at(-1) === "id" && sibling("name") ? [setting(path, sibling("name"))] : [];
  const sure = possible(chart, [
    ...asEarlier(chart, path),
    ...(typeof fromSibling === "string" ? [setting(path, fromSibling)] : []),
  ]);
  if (sure.length > 0) return sure.slice(0, 1);
  if (/^models\.providers\.[^.]+\.models$/.test(formatPath(path)) && sibling("baseUrl"))
    return [setting(path, [], "[]")];
  return possible(chart, offered([...byName, removing(path.slice(0, -1))], NEEDED));
}

function forValue(chart: Chart, { path, is, allowedValues }: Fault): Edit[] {
  const { config, schema } = chart;
  const [name, value] = [path.join("."), valueAt(config.data, path)];
  const plain = plainFixes(chart, path);
  if (plain.length > 0) return plain;
  // What a variable holds is not ours to write into the file.
  if (hasVariable(value) || path.length === 0) return [];
  const shapes: Schema[] =
    is === "rule" && allowedValues ? [{ enum: allowedValues }] : schema ? shapesAt(schema, path) : [];
  const set = (one: unknown): Edit =>
    setting(path, one, typeof one === "boolean" || choicesOf(shapes).includes(one) ? JSON.stringify(one) : undefined);

  const isNameOfSomething =
    typeof value !== "string" &&
    typeof value !== "object" &&
    (FILE.test(name) || /model|primary|Url$/.test(String(path.at(-1))));
  const guesses =
    is === "rule"
      ? forRule(chart, path, allowedValues)
      : isNameOfSomething
        ? []
        : readingsOf(value, shapes, sourceOf(config, path));
  const readings = possible(chart, oneOrOffered(guesses.map(set)));
  if (guesses.length === 1 && readings.length === 1) return readings;
  const earlier = is === "rule" && typeof value === "object" ? [] : possible(chart, asEarlier(chart, path));
  if (earlier.length > 0) return earlier;

  const ranked = RANKED.find(({ at }) => at.test(name));
  if (ranked) {
    const closest = possible(
      chart,
      ranked.order
        .filter((one) => fits(shapes, one))
        .slice(0, 1)
        .map(set),
    );
    return CLOSED_UNASKED.test(name) ? closest : [...readings, ...offered(closest, CLOSES)];
  }
  const isRequired = shapesAt(schema ?? {}, path.slice(0, -1)).some(({ required }) =>
    required?.includes(String(path.at(-1))),
  );
  const isEmpty = value === null || value === "";
  if (isEmpty && isRequired) return forMissing(chart, path);
  const isTuning = guesses.length === 0 && (isEmpty || (typeof value !== "object" && !LOAD_BEARING.test(name)));
  const removal = possible(
    chart,
    isRequired
      ? offered([removing(path.slice(0, -1))], NEEDED)
      : isTuning
        ? [removing(path)]
        : offered([removing(path)], NEEDED),
  );
  return [...readings, ...removal];
}

/** A rule's message may name choices, or want a channel's name or a unit. */
function forRule({ config, schema }: Chart, path: Place, choices: string[] = []): unknown[] {
  const value = valueAt(config.data, path);
  if (typeof value !== "string") return [];
  const targets = path.join(".").endsWith("heartbeat.target")
    ? ["owner", "last", "none", ...keysOf(shapesAt(schema ?? {}, ["channels"]))]
    : [];
  const duration = /^(\d+)\s*(?:(s)ec(?:ond)?|(m)in(?:ute)?|(h)(?:ou)?r|(d)ay)s?$/i.exec(value.trim());
  return duration
    ? [duration.slice(1).join("").toLowerCase()]
    : nearest(value, [...choices, ...targets]).filter((one) => one !== value);
}

function asEarlier({ config, schema, background }: Chart, path: Place): Edit[] {
  const earlier = valueAt(background.earlier, path);
  // A position may have come to mean another element.
  const isSameElement = path.every((step, at) => {
    const [then, now] = [background.earlier, config.data].map((data) => valueAt(data, path.slice(0, at + 1)));
    return (
      typeof step === "string" ||
      ["id", "name"].some((key) => asObject(now)[key] && asObject(now)[key] === asObject(then)[key])
    );
  });
  const current = valueAt(config.data, path);
  const holdsEdits = typeof current === "object" && current !== null && Object.keys(current).length > 0;
  if (
    earlier === undefined ||
    earlier === current ||
    holdsEdits ||
    !isSameElement ||
    !fits(shapesAt(schema ?? {}, path), earlier)
  )
    return [];
  const name = formatPath(path);
  return [
    {
      ...setting(path, earlier),
      summary: { en: `Give ${name} its last good value`, zh: `将 ${name} 恢复为上一次可用的值` },
    },
  ];
}

/** OpenClaw validates a disabled channel too, so the setting at fault has to go as well. */
function disablingChannel({ config, schema }: Chart, { path, message }: Fault): Edit[] {
  const [section, channel] = path;
  if (section !== "channels" || channel === undefined || channel === "defaults" || channel === "modelByChannel")
    return [];
  const name = formatPath(path);
  if (path.length === 2) {
    // OpenClaw passes over the section of a channel whose plugin is switched off.
    const summary = {
      en: `Switch off ${channel}, a channel for which no plugin is installed`,
      zh: `停用未安装插件的渠道 ${channel}`,
    };
    const off = setting(["plugins", "entries", channel, "enabled"], false);
    const isChannel =
      isObject(valueAt(config.data, path)) && schema && placesFor(schema, config.data, path).length === 0;
    return isChannel && /^unknown channel id/.test(message) ? [{ ...off, summary }] : [];
  }
  const summary = {
    en: `Disable the ${channel} channel, with its tokens kept, and comment out ${name}. Correct that before you enable it again`,
    zh: `停用 ${channel} 渠道（保留其令牌）并注释掉 ${name}。请先更正该设置，再重新启用`,
  };
  const off = setting(["channels", channel, "enabled"], false).actions;
  const gone = valueAt(config.data, path) === undefined ? path.slice(0, -1) : path;
  if (gone.length === 2) return [];
  return [
    {
      summary,
      actions: name === formatPath(["channels", channel, "enabled"]) ? off : [...off, ...removing(gone).actions],
    },
  ];
}
