import { z } from "zod";
import { findHome } from "../config/home.ts";
import { readTextFile } from "../config/text-file.ts";
import { UsageError } from "../config/usage-error.ts";
import { parseYaml } from "../config/yaml.ts";
import type { Lists } from "../config/yaml-slips.ts";
import type { Case } from "../healer/cases/case.ts";
import { type CaseDraft, LARGEST_FILE_BYTES, problemWith, readDraft } from "../healer/cases/draft.ts";
import { addCase, loadCases } from "../healer/cases/library.ts";
import type { Category } from "../healer/finding.ts";
import type { Words } from "../journal/causes.ts";
import { oneLine } from "../journal/one-line.ts";
import { redact } from "../journal/redact.ts";
import { type JsonOption, localeLanguage, print } from "./print.ts";

const ADDED: Words = { en: "Added", zh: "已添加" };

interface AddOptions extends JsonOption {
  id?: string;
  category?: string;
  title?: string;
  advice?: string;
  symptom?: string[];
  error?: string[];
}

export function listCases(options: JsonOption & { category?: Category }): void {
  const cases = loadCases(findHome(), console.error).filter(
    ({ category }) => category === (options.category ?? category),
  );
  const width = Math.max(...cases.map(({ id }) => id.length));
  const language = localeLanguage();
  print(options, cases.map(viewOf), () =>
    cases.map(
      ({ id, category, title }) => `${category.padEnd(10)}  ${id.padEnd(width)}  ${oneLine(title[language], 100)}`,
    ),
  );
}

/** A flag takes the place of the same field in the file. */
export function addOwnCase(file: string | undefined, options: AddOptions): void {
  const { id, category, title, advice, symptom: symptoms, error: errors } = options;
  const flags = Object.entries({ id, category, title, advice, symptoms, errors }).filter(
    ([, value]) => value !== undefined,
  );
  if (file === undefined && !(category && title && advice)) {
    throw new UsageError("Give a YAML or JSON file, or --category, --title and --advice. Nothing was added.");
  }
  try {
    const draft: unknown = { ...(file === undefined ? {} : readNewDraft(file)), ...Object.fromEntries(flags) };
    const added = addCase(findHome(), draft as CaseDraft);
    print(options, viewOf(added), () => [`${ADDED[localeLanguage()]} ${added.id}: ${added.file}`]);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${file ? problemWith(file, error) : oneLine(redact(error.message))}\nNothing was added.`);
  }
}

/** A stored case is spared this look for slips: its symptoms match by their words, however they are divided. */
function readNewDraft(file: string): object {
  const lists: Lists = (keys) => (keys === "errors" ? "names" : undefined);
  parseYaml(readTextFile(file, LARGEST_FILE_BYTES), file, z.unknown(), lists);
  return readDraft(file);
}

/** An action's value may be a secret, so only its kind is shown. */
function viewOf({ actions, ...rest }: Case): object {
  return { ...rest, actions: actions?.map((action) => action.do) };
}
