import { type Stats, statsOf } from "../healer/repairs/stats.ts";
import type { Repair } from "../healer/result.ts";
import type { Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { repairView } from "./healer-lines.ts";
import { type JsonOption, print } from "./print.ts";
import { findWard, styleOf } from "./ward.ts";

const LATEST_SHOWN = 10;
const LABELS: Record<keyof Stats, Words> = {
  cases: { en: "Cases", zh: "案例" },
  records: { en: "Records", zh: "修复记录" },
  automaticFixes: { en: "Automatic fixes", zh: "自动修复" },
  assistedFixes: { en: "Assisted fixes", zh: "辅助修复" },
  rolledBack: { en: "Rolled back", zh: "已回滚" },
  undone: { en: "Undone", zh: "已撤销" },
  successRate: { en: "Success rate", zh: "成功率" },
};

/** Of one width in each language, so that the summaries line up. */
const STATES: Record<Repair["state"], Words> = {
  applying: { en: "applying   ", zh: "进行中" },
  kept: { en: "kept       ", zh: "已保留" },
  rolled_back: { en: "rolled back", zh: "已回滚" },
  undone: { en: "undone     ", zh: "已撤销" },
  interrupted: { en: "interrupted", zh: "已中断" },
};

export function statsCommand(options: JsonOption): void {
  const ward = findWard();
  const { stats, records } = statsOf(ward.home);
  const style = styleOf(ward);
  const latest = records.slice(-LATEST_SHOWN).reverse();
  const shown = { ...stats, successRate: stats.successRate === null ? "-" : `${Math.round(stats.successRate * 100)}%` };
  print(options, { ...stats, latest: latest.map((repair) => repairView(repair, style)) }, () => [
    ...Object.entries(shown).map(
      ([name, value]) => `${String(value).padStart(5)}  ${LABELS[name as keyof Stats][style.language]}`,
    ),
    ...(latest.length > 0 ? [""] : []),
    ...latest.map(({ id, state, fix }) =>
      oneLine(`${id}  ${STATES[state][style.language]}  ${fix.summary[style.language]}`),
    ),
  ]);
}
