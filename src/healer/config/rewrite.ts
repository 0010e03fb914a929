import { type ConfigDocument, loadDocument, type Texts } from "../../openclaw/config/document.ts";
import { Refusal } from "../../system/refusal.ts";
import type { ActionOf } from "../actions/action.ts";
import type { Patient } from "../patient.ts";
import { type ConfigFile, configFiles, stampOf } from "./files.ts";
import { setAsideConfig } from "./set-aside.ts";
import { type Snapshot, snapshotsOf } from "./snapshots.ts";
import { decode } from "./syntax/decode.ts";
import { punctuate } from "./syntax/punctuate.ts";

// What the two actions on whole files would write.

export function punctuated(
  { install }: Patient,
  action: ActionOf<"config.punctuate">,
): { was: ConfigFile; text: string } {
  const was = configFiles(install.configFile).find(({ file }) => file === action.file);
  if (!was) throw new Refusal(`${action.file} is no part of this config.`, `${action.file} 不属于此配置。`);
  const decoded = was.state === "not-utf-8" || was.state === "unparsed" ? decode(was.bytes) : undefined;
  if (!decoded) throw new Refusal(`${action.file} has no punctuation to mend.`, `${action.file} 没有需要修正的标点。`);
  if (decoded.encoding !== "UTF-8") return { was, text: decoded.text };

  const { readings, isCut } = punctuate(decoded.text);
  const chosen = action.reading
    ? readings.filter(({ text }) => stampOf(text) === action.reading)
    : isCut
      ? []
      : readings;
  if (chosen[0] && chosen.length === 1) return { was, text: chosen[0].text };
  throw new Refusal(
    `${action.file} ${action.reading ? "was edited meanwhile" : "cannot be read in just one way"}.`,
    `${action.file} ${action.reading ? "在此期间被修改过" : "有不止一种理解方式"}。`,
  );
}

export interface Restored {
  snapshot: Snapshot;
  files: ConfigFile[];
  /** The files to write. */
  texts: Texts;
  config: ConfigDocument;
}

export function restored(patient: Patient, action: ActionOf<"config.restore">): Restored {
  const files = configFiles(patient.install.configFile);
  if (action.over && action.over !== stampOfFiles(files))
    throw new Refusal("The config was edited meanwhile.", "配置在此期间被修改过。");
  const setAside = setAsideConfig(patient)?.completed;
  if (setAside?.id === action.snapshot) return restoredFrom(setAside, files);
  for (const snapshot of snapshotsOf(patient))
    if (snapshot.id === action.snapshot) return restoredFrom(snapshot, files);
  throw new Refusal("There is no such snapshot.", "该快照不存在。");
}

/** Beside a broken file, the sound ones keep their edits. */
export function restoredFrom(snapshot: Snapshot, files: ConfigFile[]): Restored {
  const { root, texts: old } = snapshot.config;
  const isAllSound = files.every(({ state }) => state === "sound");
  const present = [...old.keys()].flatMap((file) => configFiles(file).slice(0, 1));
  const wanted = present.filter(
    ({ file, state, bytes }) => (isAllSound || state !== "sound") && bytes.toString() !== old.get(file),
  );
  const texts = new Map(wanted.map(({ file }) => [file, old.get(file) as string]));
  if (texts.size === 0) throw new Refusal("That snapshot does not hold the broken file.", "该快照不包含损坏的文件。");
  return { snapshot, files: wanted, texts, config: loadDocument(root, texts) };
}

export function stampOfFiles(files: ConfigFile[]): string {
  return stampOf(...files.map(({ bytes }) => bytes));
}
