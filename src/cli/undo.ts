import { undo } from "../healer/repairs/undo.ts";
import { oneLine } from "../journal/one-line.ts";
import { repairView } from "./healer-lines.ts";
import { type JsonOption, print } from "./print.ts";
import { findWard, styleOf } from "./ward.ts";

const WORDS = {
  undone: { en: "Undone", zh: "已撤销" },
  gone: { en: "The disk had no room for a copy of", zh: "磁盘空间不足，未保留副本" },
  nothing: { en: "There is no repair to undo.", zh: "没有可撤销的修复。" },
};

export async function undoCommand(name: string | undefined, options: JsonOption & { profile?: string }): Promise<void> {
  const ward = findWard(options.profile);
  const { repairs, gone, problem } = await undo(ward, name);
  const style = styleOf(ward);
  const { language } = style;
  print(options, { undone: repairs.map((repair) => repairView(repair, style)), gone, problem }, () => [
    ...repairs.map(({ id, fix }) => oneLine(`${WORDS.undone[language]}: ${fix.summary[language]} (${id})`)),
    ...gone.map((file) => oneLine(`${WORDS.gone[language]} ${file}`)),
    ...(repairs.length === 0 && !problem ? [WORDS.nothing[language]] : []),
  ]);
  if (problem) throw new Error(oneLine(problem));
}
