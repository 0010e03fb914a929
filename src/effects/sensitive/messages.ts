import type { Language, Words } from "../../journal/causes.ts";
import { oneLine } from "../../journal/one-line.ts";
import type { Evidence } from "../../review/item.ts";
import { SIGNATURE } from "../gate/messages.ts";
import { LONGEST_CALL, LONGEST_LINE, storedText } from "../stored-text.ts";
import { sizeText } from "../trash/size.ts";
import type { Admission } from "./admit.ts";
import type { Held } from "./held.ts";
import type { Root, Survey } from "./survey.ts";

const MOST_ROOTS = 30;
const MOST_FILES = 30;
const NO_WAY_ROUND = "Do not try it again in other words, in smaller parts or by another tool. Go on with the rest";

export const REASONS = {
  ours: {
    en: "it deletes clawmend's own trash, settings or database",
    zh: "会删除 clawmend 自己的回收站、设置或数据库",
  },
  required: { en: "every delete needs the owner's approval", zh: "每次删除都需要所有者批准" },
  unknown: { en: "what it deletes cannot be worked out before it runs", zh: "无法在执行前确定它会删除哪些文件" },
  cut: { en: "it deletes too many files to count", zh: "要删除的文件太多，无法数清" },
  send: { en: "every outward send needs the owner's approval", zh: "每次对外发送都需要所有者批准" },
  large: (limit: string) => ({
    en: `it deletes more than the ${limit} that is copied to the trash`,
    zh: `删除的内容超过了可自动存入回收站的 ${limit}`,
  }),
  uncopied: ({ message }: Error) => {
    const cause = storedText(message, LONGEST_LINE);
    return { en: `its files could not be copied to the trash (${cause})`, zh: `无法将文件复制到回收站（${cause}）` };
  },
} satisfies Record<string, Words | ((detail: never) => Words)>;

/** What the owner is shown of a delete: what it names, and then the largest files in its folders. */
export function deleteEvidence(survey: Survey, language: Language): Evidence {
  const { roots, unknown, precious } = survey;
  const named = new Set(roots.map(({ path }) => path));
  const inner = precious.filter(({ path, stats }) => !stats.isDirectory() && !named.has(path));
  const lines = [
    ...unknown.slice(0, MOST_ROOTS).map((path) => `${path} (?)`),
    ...roots
      .toSorted((a, b) => Number(a.isCounted) - Number(b.isCounted) || b.bytes - a.bytes)
      .slice(0, MOST_ROOTS)
      .map((root) => rootLine(root, language)),
    ...inner
      .sort((a, b) => b.stats.size - a.stats.size)
      .slice(0, MOST_FILES)
      .map(({ path, stats }) => `${path} (${sizeText(stats.size)})`),
  ];
  const more = unknown.length + roots.length + inner.length - lines.length;
  if (more > 0) lines.push({ en: `… and ${more} more`, zh: `……另有 ${more} 项` }[language]);
  return {
    size: sizeOf(survey)[language],
    files: storedText(lines.map((line) => oneLine(line)).join("\n"), 2 * LONGEST_CALL),
  };
}

function rootLine(root: Root, language: Language): string {
  if (!root.isCounted) return `${root.path} (?)`;
  return root.isFolder ? `${root.path}/ (${tallyText(root)[language]})` : `${root.path} (${sizeText(root.bytes)})`;
}

/** What the model is told of a delete. */
export function deleteSummary(survey: Survey): string {
  const named = [...survey.unknown, ...survey.roots.map(({ path }) => path)].slice(0, 3).join(", ");
  return `${sizeOf(survey).en}: ${oneLine(storedText(named, LONGEST_LINE))}`;
}

function sizeOf(survey: Survey): Words {
  if (survey.files === 0 && survey.unknown.length > 0) return { en: "unknown", zh: "未知" };
  const { en, zh } = tallyText(survey);
  return survey.isCut || survey.unknown.length > 0 ? { en: `at least ${en}`, zh: `至少 ${zh}` } : { en, zh };
}

function tallyText({ files, bytes }: Pick<Survey, "files" | "bytes">): Words {
  return {
    en: `${sizeText(bytes)} in ${files} ${files === 1 ? "file" : "files"}`,
    zh: `${files} 个文件，共 ${sizeText(bytes)}`,
  };
}

/** What the model reads in place of the call's result. */
export function waitMessage(
  { is, held }: Exclude<Admission, { is: "allowed" }>,
  why: string,
  canBeNamed: boolean,
): string {
  const opening = `${SIGNATURE} This call was not run, and nothing was ${held.kind === "delete" ? "deleted" : "sent"}`;
  if (is === "rejected")
    return `${opening}. The owner has rejected it (review item #${held.item}). ${NO_WAY_ROUND}, and say so.`;
  if (is === "other_call")
    return `${opening}. The owner has approved exactly this call, so make it: ${JSON.stringify(held.evidence.call)}`;
  return [
    `${opening}: ${why}.`,
    ...(is === "grown" ? ["That is more than the owner had approved."] : []),
    `It waits for the owner's approval as review item #${held.item}; after that, exactly this call runs once.`,
    ...(canBeNamed ? ["If you know the files, you may instead delete them by their plain paths."] : []),
    `${canBeNamed ? "Otherwise go on with the rest" : NO_WAY_ROUND}, and tell the user that they can answer with \`/clawmend approve ${held.item}\` or \`/clawmend reject ${held.item}\`.`,
  ].join(" ");
}

export function partOfHeldMessage(item: number): string {
  return `${SIGNATURE} This call was not run, and nothing was deleted: these files are part of review item #${item}, which the owner has not approved. ${NO_WAY_ROUND}.`;
}

export function unaskedMessage(why: string, { message }: Error): string {
  const cause = oneLine(storedText(message, LONGEST_LINE));
  return `${SIGNATURE} This call was not run: ${why}, and the owner cannot be asked (${cause}). Other calls still work. Tell the user to run \`clawmend status\`.`;
}

/** For a run that remembers nothing of the one that was held. */
export function approvalBriefing(approved: readonly Held[]): string | undefined {
  if (approved.length === 0) return undefined;
  const heading = `${SIGNATURE} APPROVED by the owner. An earlier run of this task was held at these calls. Make each once, exactly as shown; a secret shows as [redacted].`;
  return [heading, ...approved.map(({ evidence }) => `- ${JSON.stringify(evidence.call)}`)].join("\n");
}
