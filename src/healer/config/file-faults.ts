import { existsSync, statSync } from "node:fs";
import JSON5 from "json5";
import type { Words } from "../../journal/causes.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { loadDocument } from "../../openclaw/config/document.ts";
import { leavesOf, valueAt } from "../../openclaw/config/path.ts";
import { buildTree, type Node } from "../../openclaw/config/tree.ts";
import { misfitsIn, shapesAt } from "../../openclaw/schema/shapes.ts";
import { isObject } from "../../protocols/json.ts";
import type { Finding, Fix } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { offered, oneOrOffered } from "./chart.ts";
import { type ConfigFile, configFiles, stampOf } from "./files.ts";
import { schemaOf } from "./oracle.ts";
import { isBlank, restoreFixes } from "./restore.ts";
import { earlierConfig } from "./snapshots.ts";
import { decode } from "./syntax/decode.ts";
import { punctuate, type Reading } from "./syntax/punctuate.ts";

const MOST_OFFERS = 3;

const RUINS = {
  empty: { en: "holds no settings", zh: "没有任何设置" },
  binary: { en: "is not text", zh: "不是文本文件" },
  cut: { en: "breaks off before its end", zh: "被截断，内容不完整" },
  other: { en: "is not a config", zh: "不是配置文件" },
};
const LOSES_EDITS = { en: "Your edits since that snapshot would be out of force.", zh: "该快照之后的修改将不再生效。" };
const GUESS = { en: "Part of this reading is a guess.", zh: "这种理解方式含有猜测成分。" };
const RESET = {
  en: "OpenClaw's whole folder is gone, perhaps on purpose.",
  zh: "OpenClaw 的整个目录都不存在，可能是有意删除的。",
};
const START_ANEW = {
  en: "No good snapshot of it was found. Put back a copy of your own, or run `openclaw onboard` to write a new config.",
  zh: "没有找到可用的快照。请放回你自己的备份，或运行 `openclaw onboard` 生成新的配置。",
};

/** Why the config cannot be loaded. */
export async function fileFaults(patient: Patient): Promise<Finding[]> {
  const files = configFiles(patient.install.configFile);
  const broken = files.filter(({ state }) => state !== "sound");
  if (broken.length > 0) return (await Promise.all(broken.map((file) => faultsOf(patient, file)))).flat();
  const [root] = files as [ConfigFile];
  try {
    if (!isObject(JSON5.parse(root.bytes.toString()))) return [await ruined(patient, root, "other")];
    loadDocument(root.file);
    return [];
  } catch (error) {
    const { message } = error as Error;
    const advice = { en: "Take that $include out.", zh: "请删除该 $include。" };
    return [fault("config-syntax", root, { en: message, zh: `配置无法加载：${message}` }, [], advice)];
  }
}

export async function ruined(
  patient: Patient,
  file: Pick<ConfigFile, "file">,
  how: keyof typeof RUINS,
): Promise<Finding> {
  const fixes = await restoreFixes(patient);
  const detail = { en: `${file.file} ${RUINS[how].en}.`, zh: `${file.file} ${RUINS[how].zh}。` };
  return fault("config-ruined", file, detail, fixes, fixes.length === 0 ? START_ANEW : undefined);
}

async function faultsOf(patient: Patient, read: ConfigFile): Promise<Finding[]> {
  const { file, state, bytes } = read;
  if (state === "unreadable") {
    // A lack of permission is another probe's to report.
    if (!existsSync(file) || statSync(file).isFile()) return [];
    if (!statSync(file).isDirectory()) return [await ruined(patient, read, "other")];
    const advice = {
      en: "Move it away. Docker makes one for a mounted file that does not exist.",
      zh: "请移走该目录。挂载不存在的文件时，Docker 会创建同名目录。",
    };
    return [fault("config-ruined", read, { en: `${file} is a folder.`, zh: `${file} 是一个目录。` }, [], advice)];
  }
  if (state === "missing") {
    const fixes = await restoreFixes(patient, existsSync(patient.install.stateDir) ? undefined : RESET);
    const included = {
      en: "Put it back, or correct the $include that names it.",
      zh: "请放回该文件，或更正引用它的 $include。",
    };
    const advice = fixes.length > 0 ? undefined : file === patient.install.configFile ? START_ANEW : included;
    return [fault("config-missing", read, { en: `${file} does not exist.`, zh: `${file} 不存在。` }, fixes, advice)];
  }
  const decoded = decode(bytes);
  if (!decoded) return [await ruined(patient, read, "binary")];
  const { encoding, text } = decoded;
  if (encoding === "UTF-8") return [await syntaxFault(patient, read, text)];
  const fix: Fix = {
    summary: { en: "Save it as UTF-8", zh: "另存为 UTF-8" },
    actions: [{ do: "config.punctuate", file }],
  };
  const detail = {
    en: `${file} is saved as ${encoding}, and OpenClaw reads it as UTF-8.`,
    zh: `${file} 以 ${encoding} 编码保存，而 OpenClaw 按 UTF-8 读取。`,
  };
  return [{ ...fault("config-encoding", read, detail, [fix]), blocksStart: encoding === "UTF-16" }];
}

async function syntaxFault(patient: Patient, read: ConfigFile, text: string): Promise<Finding> {
  const { file, mount } = read;
  const all = punctuate(text);
  const earlier = earlierConfig(patient);
  const [best] = all.readings;
  const old = valueAt(earlier?.data, mount);
  const lacksMore = best !== undefined && old !== undefined && lacksSomeOf(old, best, earlier?.texts.get(file), text);
  const isCut = best?.closes === "the top level" ? lacksMore : all.isCut && (!best || !old || lacksMore);
  if (!/[^\s\0]/.test(text) || (best && mount.length === 0 && isBlank(best.data)))
    return ruined(patient, read, "empty");
  if (isCut) return ruined(patient, read, "cut");
  if ((text.match(/["\w]\s*[:：=]\s*["“'{[]/g) ?? []).length === 0 && (!best || isStranger(best.data, old)))
    return ruined(patient, read, "other");

  const readings = await likeliest(patient, read, all.readings);
  const line = readings.length === 1 ? readings[0]?.line : lineOfError(text);
  const mend = (reading: Reading): Fix => ({
    summary: { en: `Mend the punctuation, from line ${reading.line}`, zh: `修正标点（从第 ${reading.line} 行起）` },
    actions: [{ do: "config.punctuate", file, reading: stampOf(reading.text) }],
  });
  const mends = oneOrOffered(readings.slice(0, MOST_OFFERS).map(mend));
  const known = repeatedSections(earlier?.texts.get(file));
  const repeated = repeatedSections(readings[0]?.text).find((name) => !known.includes(name));
  const doubt = repeated ? shadowing(repeated) : all.isGuess && GUESS;
  const fixes = doubt ? offered(mends, doubt) : mends;
  const isSure = fixes.some(({ needsOwner }) => !needsOwner);
  const detail = { en: `${file}:${line}: this is not valid JSON5.`, zh: `${file}:${line}：不是合法的 JSON5。` };
  const advice = {
    en: `Check the commas, quotes and brackets at line ${line}, and just above it.`,
    zh: `请检查第 ${line} 行及其上方的逗号、引号和括号。`,
  };
  return fault(
    "config-syntax",
    read,
    detail,
    isSure ? fixes : [...fixes, ...(await restoreFixes(patient, LOSES_EDITS))],
    isSure ? undefined : advice,
  );
}

/** Of a section that is written twice, as after pasting a snippet, OpenClaw reads only the last. */
function repeatedSections(text = "{}"): string[] {
  const within = ({ children = [] }: Node, prefix: string): string[] =>
    children.flatMap((child, index) => {
      const name = child.key?.name;
      const isHidden = name && child.children?.length && children.findLast(({ key }) => key?.name === name) !== child;
      return isHidden ? [prefix + name] : within(child, `${prefix}${name ?? index}.`);
    });
  return attempt(() => within(buildTree(text), "")) ?? [];
}

function shadowing(name: string): Words {
  return {
    en: `The section ${name} is written twice, and the first would be out of force. Better merge the two by hand.`,
    zh: `${name} 写了两次，前一处将不再生效。建议手动将两处合并。`,
  };
}

/** Whether the last good config went on where this text ends. */
function lacksSomeOf(old: unknown, { data, closes }: Reading, oldText: string | undefined, text: string): boolean {
  if (oldText?.startsWith(text)) return /[^\s,}\]]/.test(oldText.slice(text.length));
  const leaves = leavesOf(old);
  // A missing last brace may come with other edits. More than one is a cut, unless nothing at all is missing.
  return (closes === "more" ? leaves : leaves.slice(-1)).some(
    ({ path }) => valueAt(data, closes === "more" ? path : path.slice(0, 1)) === undefined,
  );
}

function isStranger(data: unknown, old: unknown): boolean {
  return !isObject(data) || !Object.keys(data).some((key) => key === "gateway" || valueAt(old, [key]) !== undefined);
}

/** Of several nestings, those that put the fewest keys where OpenClaw has none. Then the indentation decides. */
async function likeliest(patient: Patient, { mount }: ConfigFile, readings: Reading[]): Promise<Reading[]> {
  if (readings.length < 2) return readings;
  const schema = await schemaOf(patient, mount.length === 0 && isObject(readings[0]?.data) ? readings[0].data : {});
  if (!schema) return readings;
  const misfits = readings.map(
    ({ data }) => misfitsIn(shapesAt(schema, mount), data, []).filter(({ path }) => !path.includes("$include")).length,
  );
  const fitting = readings.filter((_, index) => misfits[index] === Math.min(...misfits));
  return fitting.filter(({ oddities }) => oddities === fitting[0]?.oddities);
}

function lineOfError(text: string): number {
  try {
    JSON5.parse(text);
    return 1;
  } catch (error) {
    return (error as { lineNumber: number }).lineNumber;
  }
}

function fault(id: string, { file }: Pick<ConfigFile, "file">, detail: Words, fixes: Fix[], advice?: Words): Finding {
  return { case: id, category: "config", subject: file, detail, advice, blocksStart: true, fixes };
}
