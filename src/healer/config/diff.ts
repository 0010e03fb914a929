import { structuredPatch } from "diff";
import type { Texts } from "../../openclaw/config/document.ts";
import type { Action } from "../actions/action.ts";
import { SHORTEST_KEY, valuesIn } from "../escalation/config-values.ts";
import type { Patient } from "../patient.ts";
import { edited, isEdit } from "./edits.ts";
import { maskLine } from "./mask.ts";
import { punctuated, restored } from "./rewrite.ts";
import { decode } from "./syntax/decode.ts";

const MOST_LINES = 400;

/** A unified diff of every file that differs. It is masked afterwards, so that a changed secret still shows as a change. */
export function configDiff(before: Texts, after: Texts): string {
  const lines = [...after].flatMap(([file, text]) => {
    const [old, now] = [before.get(file) ?? "", text].map((one) =>
      one.replaceAll("\r", "").replace(/(?<=[^\n])$/, "\n"),
    ) as [string, string];
    // A key may also have been pasted where values are shown, as in place of a model.
    const keys = valuesIn(old).filter(({ name, text }) => name === "apiKey" && text.length >= SHORTEST_KEY);
    const mask = (line: string): string =>
      keys.reduce((shown, { text }) => shown.replaceAll(text, "***"), maskLine(line));
    const hunks = structuredPatch(file, file, old, now, undefined, undefined, { context: 2 }).hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines.map((line) => line[0] + mask(line.slice(1))),
    ]);
    return hunks.length > 0 ? [`--- ${file}`, `+++ ${file}`, ...hunks] : [];
  });
  return [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ["..."] : [])]
    .map((line) => `${line}\n`)
    .join("");
}

/** What the actions would change in the config. Nothing, if they leave it alone or cannot be carried out. */
export function previewFix(patient: Patient, actions: Action[]): string | undefined {
  const [before, after] = [new Map(patient.config?.texts), new Map<string, string>()];
  let { config } = patient;
  try {
    for (const action of actions) {
      if (isEdit(action) && config) {
        config = edited(config, action);
        for (const [file, text] of config.texts) after.set(file, text);
      } else if (action.do === "config.punctuate") {
        const { was, text } = punctuated(patient, action);
        before.set(was.file, was.bytes.toString());
        after.set(was.file, text);
      } else if (action.do === "config.restore") {
        const { files, texts } = restored(patient, action);
        for (const { file, bytes } of files) before.set(file, decode(bytes)?.text ?? "");
        for (const [file, text] of texts) after.set(file, text);
      }
    }
  } catch {
    return undefined;
  }
  return configDiff(before, after) || undefined;
}
