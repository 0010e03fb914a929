import type { Words } from "../../journal/causes.ts";
import type { Action } from "../actions/action.ts";
import type { Category } from "../finding.ts";

/** A kind of fault: what it is called, how it is told from others, and what to do about it. */
export interface Case {
  id: string;
  category: Category;
  title: Words;
  advice: Words;
  /** How people describe it. */
  symptoms: { en?: string[]; zh?: string[]; de?: string[] };
  /** Terms, parted by commas, that tell it from the other cases of its category. */
  keywords?: string;
  /** What programs print, without the parts that vary. */
  errors: string[];
  /** What once repaired it. Only the owner's own cases have them. */
  actions?: Action[];
  /** The text of the finding that those actions repaired. */
  fault?: string;
  /** Where one of the owner's own cases is stored. */
  file?: string;
}

/** Every text by which a case is recognised. */
export function phrasesOf({ title, symptoms, errors }: Case): string[] {
  return [title.en, title.zh, ...Object.values(symptoms).flat(), ...errors];
}
