import { LRUCache } from "lru-cache";
import { DAY_MS } from "./calendar.ts";

/** An IANA name, or minutes east of UTC. */
export type Zone = string | number;

interface ZoneRules {
  format: Intl.DateTimeFormat;
  /** Offsets by instant. */
  known: LRUCache<number, number>;
}

const zones = new LRUCache<string, ZoneRules>({ max: 600 });
const OFFSET = /([-+−])(\d\d):(\d\d)(?::(\d\d))?$/;

/** Throws for an unknown name. */
function rulesOf(timeZone: string): ZoneRules {
  let rules = zones.get(timeZone);
  if (!rules) {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset", year: "numeric" });
    rules = { format, known: new LRUCache({ max: 1000 }) };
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

function lookUp({ format, known }: ZoneRules, instant: number): number {
  let offset = known.get(instant);
  if (offset === undefined) {
    const [, sign = "+", hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(format.format(instant)) ?? [];
    offset = (sign === "+" ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
    known.set(instant, offset);
  }
  return offset;
}

export function offsetMs(zone: Zone, instant: number): number {
  if (typeof zone === "number") return zone * 60_000;
  if (zone === "UTC") return 0;
  const rules = rulesOf(zone);
  const midnight = Math.floor(instant / DAY_MS) * DAY_MS;
  const offset = lookUp(rules, midnight);
  return offset === lookUp(rules, midnight + DAY_MS) ? offset : lookUp(rules, instant);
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
