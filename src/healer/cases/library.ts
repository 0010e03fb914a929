import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { refuseTextEnding } from "../../config/text-file.ts";
import { UsageError } from "../../config/usage-error.ts";
import { redact } from "../../journal/redact.ts";
import { writeWhole } from "../../system/write-whole.ts";
import { mapWords } from "../words.ts";
import { BUILT_IN_CASES } from "./built-in/cases.ts";
import type { Case } from "./case.ts";
import { type CaseDraft, FORMAT_VERSION, LARGEST_FILE_BYTES, parseCase, problemWith, readDraft } from "./draft.ts";
import { folderOf } from "./folder.ts";

export type { Case, CaseDraft };

/** The built-in cases, then the owner's. It never throws: what cannot be used is told to `onBroken`, and skipped. */
export function loadCases(home: string, onBroken: (message: string) => void = () => {}): Case[] {
  const cases = [...BUILT_IN_CASES];
  const skip = (path: string, error: unknown): void => onBroken(`Skipped ${problemWith(path, error as Error)}`);
  for (const file of filesIn(folderOf(home), skip)) {
    try {
      refuseTextEnding(file);
      const own = parseCase(readDraft(file));
      if (cases.some(({ id }) => id === own.id)) throw new UsageError(`another case has the id ${own.id}`);
      cases.push({ ...own, file });
    } catch (error) {
      skip(file, error);
    }
  }
  return cases;
}

/** Stores a case, with the secrets in its texts masked. It replaces no other case; adding one twice changes nothing. */
export function addCase(home: string, draft: CaseDraft): Case {
  const added = redacted(parseCase(draft));
  const source = stringify({ version: FORMAT_VERSION, ...added });
  if (Buffer.byteLength(source) > LARGEST_FILE_BYTES) throw new UsageError("the case is larger than 256 KB");

  const namesake = loadCases(home).find(({ id }) => id === added.id);
  if (namesake) {
    const { file, ...stored } = namesake;
    if (isDeepStrictEqual(stored, added)) return namesake;
    throw new UsageError(`the id ${added.id} is taken by ${file ?? "a built-in case"}`);
  }
  const file = join(folderOf(home), `${added.id}.yaml`);
  if (existsSync(file)) throw new UsageError(`${file} exists already`);
  mkdirSync(folderOf(home), { recursive: true, mode: 0o700 });
  writeWhole(file, source, { mode: 0o600 });
  return { ...added, file };
}

function filesIn(folder: string, skip: (path: string, error: unknown) => void): string[] {
  try {
    const names = readdirSync(folder).filter((name) => /^(?!\.|~\$).*\.(?:ya?ml|json)(?:\.txt)?$/i.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") skip(folder, error);
    return [];
  }
}

/** Its actions stay as they are, since they are there to be carried out. */
function redacted(one: Case): Case {
  const symptoms = Object.entries(one.symptoms).map(([language, phrases]) => [language, phrases.map(redact)]);
  return {
    ...one,
    title: mapWords(one.title, redact),
    advice: mapWords(one.advice, redact),
    symptoms: Object.fromEntries(symptoms),
    errors: one.errors.map(redact),
    ...(one.fault && { fault: redact(one.fault) }),
  };
}
