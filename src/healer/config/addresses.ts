import { formatPath, leavesOf, type Place, valueAt } from "../../openclaw/config/path.ts";
import { asArray, asObject, asString } from "../../protocols/json.ts";
import type { Finding } from "../finding.ts";
import { at, type Chart, plainFixes } from "./chart.ts";
import { BASE_URL, plainReadingsOf } from "./plain-readings.ts";

/** OpenClaw's validator takes any text for a `baseUrl`. */
export function addressFindings(chart: Chart): Finding[] {
  const { data } = chart.config;
  return leavesOf(data)
    .filter(({ path, value }) => BASE_URL.test(path.join(".")) && plainReadingsOf(path.join("."), value).length > 0)
    .map(({ path, value }) => ({
      case: "config-provider-address",
      category: "config",
      subject: formatPath(path),
      detail: {
        en: `${at(chart, path)}: this address lacks http:// or https://, or has spaces or full-width characters.`,
        zh: `${at(chart, path)}：此地址缺少 http:// 或 https://，或含有空格、全角字符。`,
      },
      advice: {
        en: "Begin it with https:// (http:// for a server of your own), and leave nothing around it.",
        zh: "请以 https:// 开头（自建服务可用 http://），并删去前后多余的字符。",
      },
      // OpenClaw trims the address before a turn.
      isWarning: !isInUse(data, path) || plainReadingsOf(path.join("."), asString(value).trim()).length === 0,
      fixes: plainFixes(chart, path),
    }));
}

/** Whether an agent names a model that takes its address from there. */
function isInUse(data: Record<string, unknown>, path: Place): boolean {
  const prefix = `${path[2]}/`;
  const rows = asArray(valueAt(data, [...path.slice(0, 3), "models"])).map(asObject);
  return leavesOf(data.agents).some(({ value }) => {
    const row = rows.find(({ id }) => value === id || value === prefix + id);
    if (!row) return path.length === 4 && asString(value).startsWith(prefix);
    return row.baseUrl ? rows.indexOf(row) === path[4] : path.length === 4;
  });
}
