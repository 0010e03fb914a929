import { LRUCache } from "lru-cache";
import { DAY_MS } from "../../system/time.ts";

/** An IANA name, or minutes east of UTC. */
export type Zone = string | number;

interface ZoneRules {
  format: Intl.DateTimeFormat;
  /** The offset at each day's start in UTC. */
  byDay: Map<number, number>;
}

const zones = new LRUCache<string, ZoneRules>({ max: 600 });
/** Asking `Intl` takes longer than all the rest of reading a time. */
const MOST_DAYS = 20_000;
const OFFSET = /([-+−])(\d\d):(\d\d)(?::(\d\d))?$/;

/** Throws for an unknown name. */
function rulesOf(timeZone: string): ZoneRules {
  let rules = zones.get(timeZone);
  if (!rules) {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset", year: "numeric" });
    rules = { format, byDay: new Map() };
    zones.set(timeZone, rules);
  }
  return rules;
}

/** The one spelling of a zone's name, if there is such a zone. */
export function zoneNamed(name: string): string | undefined {
  try {
    rulesOf(name.toLowerCase());
    return name.toLowerCase();
  } catch {
    return undefined;
  }
}

function lookUp({ format }: ZoneRules, instant: number): number {
  const [, sign = "+", hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(format.format(instant)) ?? [];
  return (sign === "+" ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

function offsetOn(rules: ZoneRules, day: number): number {
  let offset = rules.byDay.get(day);
  if (offset === undefined) {
    if (rules.byDay.size >= MOST_DAYS) rules.byDay.clear();
    offset = lookUp(rules, day * DAY_MS);
    rules.byDay.set(day, offset);
  }
  return offset;
}

export function offsetMs(zone: Zone, instant: number): number {
  if (typeof zone === "number") return zone * 60_000;
  if (zone === "UTC") return 0;
  const rules = rulesOf(zone);
  const day = Math.floor(instant / DAY_MS);
  const offset = offsetOn(rules, day);
  return offset === offsetOn(rules, day + 1) ? offset : lookUp(rules, instant);
}

export function dayIn(zone: Zone, instant: number): number {
  return Math.floor((instant + offsetMs(zone, instant)) / DAY_MS);
}

/** None where the clocks skip that time, two where they repeat it. */
export function instantsOf(zone: Zone, day: number, second: number): number[] {
  const wall = day * DAY_MS + second * 1000;
  const [before, after] = [offsetMs(zone, wall - DAY_MS), offsetMs(zone, wall + DAY_MS)];
  if (before === after) return [wall - before];
  return [wall - before, wall - after].filter((instant) => instant + offsetMs(zone, instant) === wall);
}
