import { matchAt } from "../../system/match-at.ts";
import type { Scan } from "./mention.ts";
import { anyOf, byWord } from "./patterns.ts";
import { offsetMs, type Zone, zoneNamed } from "./zones.ts";

const [NEW_YORK, CHICAGO, DENVER, LOS_ANGELES] = ["New_York", "Chicago", "Denver", "Los_Angeles"].map(
  (city) => `America/${city}`,
) as [string, string, string, string];

/** People write EST in summer too, so a standard time may also mean the region's clock. */
const ABBREVIATIONS = byWord<Zone[]>([
  ["UTC,GMT,Z,utc,gmt", [0]],
  ["ET", [NEW_YORK]],
  ["EST", [-300, NEW_YORK]],
  ["EDT", [-240]],
  ["CT", [CHICAGO]],
  ["CST", [480, -360, CHICAGO]],
  ["CDT", [-300]],
  ["MT", [DENVER]],
  ["MST", [-420, DENVER]],
  ["MDT", [-360]],
  ["PT", [LOS_ANGELES]],
  ["PST", [-480, LOS_ANGELES]],
  ["PDT", [-420]],
  ["AKST", [-540]],
  ["AKDT", [-480]],
  ["HST", [-600]],
  ["AST", [-240, 180]],
  ["BRT", [-180]],
  ["WET", [0]],
  ["BST,WEST,WAT", [60]],
  ["CET", [60, "Europe/Paris"]],
  ["CEST,SAST", [120]],
  ["EET", [120, "Europe/Athens"]],
  ["EEST,MSK,EAT", [180]],
  ["GST", [240]],
  ["PKT", [300]],
  ["IST", [330, 120, 60]],
  ["ICT,WIB", [420]],
  ["HKT,SGT,BJT,PHT,MYT,AWST", [480]],
  ["JST,KST", [540]],
  ["ACST", [570]],
  ["AEST", [600, "Australia/Sydney"]],
  ["AEDT", [660]],
  ["NZST", [720]],
  ["NZDT", [780]],
]);

/** Each is followed by "time" or 时间. */
const PLACES = byWord<Zone>([
  ["北京,中国,上海,香港,台北,台湾,新加坡,东八区,beijing,china,shanghai,hong kong,taipei,singapore", 480],
  ["东京,日本,首尔,韩国,tokyo,japan,seoul,korea", 540],
  ["印度,india", 330],
  ["迪拜,dubai", 240],
  ["莫斯科,moscow", 180],
  ["格林尼治,格林威治,世界,greenwich mean,universal", 0],
  ["伦敦,英国,london,uk", "Europe/London"],
  ["巴黎,柏林,法国,德国,中欧,欧洲中部,paris,berlin,central european", "Europe/Paris"],
  ["悉尼,sydney", "Australia/Sydney"],
  ["美东,美国东部,东部,纽约,eastern,us eastern,new york", NEW_YORK],
  ["美中,美国中部,芝加哥,central,us central,chicago", CHICAGO],
  ["mountain,denver", DENVER],
  ["美西,美国西部,太平洋,洛杉矶,旧金山,pacific,us pacific,los angeles,san francisco", LOS_ANGELES],
]);

const PLACE = `(?<place>${anyOf(PLACES.keys())})(?:(?: standard| daylight)? time\\b|(?:标准)?时间|(?<=eastern|pacific|区)(?![a-z]))`;
const GMT_OFFSET = "(?:UTC|GMT) ?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)(?!\\d)";
const IANA =
  "(?<iana>(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)(?:/[a-z_]{1,20}(?:-[a-z]{1,12}){0,2}(?:[-+]\\d\\d?)?){1,2})";
const NAMED = `(?:${GMT_OFFSET}|${IANA}|${PLACE}|(?<letters>${anyOf(ABBREVIATIONS.keys())})(?![a-z]))`;
const AFTER = new RegExp(`[,，]? ?(?:in )?[([]?${NAMED}[)\\]]?`, "iy");
const BEFORE = new RegExp(`(?<=(?<![a-z])${NAMED}\\)?[ :,，]{0,2})`, "iy");
const HAS_NAME_BEFORE = /(?<=(?:时间|区|time|UTC|GMT|(?:UTC|GMT)[-+][\d:]{1,5})\)?[ :,，]{0,2})/y;
/** 14:00-15:00 is a range, so a minus needs an ISO `T`, seconds, or the form -0500. */
const OFFSET =
  /(?: ?(\+\d\d(?::?\d\d)?)|(?<=T[\d:.]{4,18}|:\d\d:\d\d(?:\.\d{1,9})?) ?(-(?:0\d|1[0-2])(?::?[0-5]\d)?)| ?(-(?:0\d|1[0-2])[03]0))(?![\d:])/y;

export interface ZoneMatch {
  /** None if the name is unknown. */
  zones: Zone[];
  end: number;
}

export function zoneAfter(scan: Scan, at: number): ZoneMatch | undefined {
  const offset = matchAt(OFFSET, scan.text, at);
  if (offset) return { zones: [minutesOf(offset[1] ?? offset[2] ?? offset[3] ?? "")], end: at + offset[0].length };
  const found = matchAt(AFTER, scan.text, at);
  // In "14:00，纽约时间 1:00" the name leads the next time.
  if (!found || (/时间$/.test(found[0]) && /^[ :]?[\d上下早晚凌中]/.test(scan.text.substr(AFTER.lastIndex, 2)))) return;
  const zones = zonesOf(scan, found);
  return zones && { zones, end: at + found[0].length };
}

export function zoneBefore(scan: Scan, at: number): Zone[] | undefined {
  const found = matchAt(HAS_NAME_BEFORE, scan.text, at) && matchAt(BEFORE, scan.text, at);
  return found ? zonesOf(scan, found) : undefined;
}

function minutesOf(offset: string): number {
  const [, hours, minutes = 0] =
    /(\d\d?):?(\d\d)?$/.exec(offset.length === 4 ? offset.replace(/\d/, "0$&") : offset) ?? [];
  return (offset[0] === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) || 0;
}

function zonesOf(scan: Scan, found: RegExpExecArray): Zone[] | undefined {
  const { offset, iana, place, letters = "" } = found.groups ?? {};
  if (offset) return [minutesOf(offset)];
  if (place) return [PLACES.get(place.toLowerCase()) ?? 0];
  if (iana) {
    const zone = scan.zoneMisses > 0 ? zoneNamed(iana) : undefined;
    if (zone === undefined) scan.zoneMisses--;
    return zone === undefined ? [] : [zone];
  }
  const zones = ABBREVIATIONS.get(letters);
  if (letters !== "CST" && letters !== "IST" && letters !== "AST") return zones;
  // The contract's own zone settles which country is meant.
  const home = offsetMs(scan.notation.timeZone, scan.now);
  const atHome = zones?.filter((zone) => offsetMs(zone, scan.now) === home);
  return atHome?.length && !(letters === "IST" && home !== 330 * 60_000) ? atHome : zones;
}
