import type { ModelStrategy } from "../../config/models.ts";
import type { ConfidenceSettings } from "../confidence/settings.ts";
import type { Notation, Rule } from "../rules/rule.ts";
import type { Schema } from "./schema/compile.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Each list holds globs, of which one must match. */
export interface When {
  agent?: string[];
  job?: string[];
  model?: string[];
  tool?: string[];
  arguments?: Record<string, string[]>;
}

export interface Validation {
  /** Absent for the whole output. */
  field?: string;
  optional: boolean;
  rules: Rule[];
}

export interface Contract {
  /** That of its file, without the extension. */
  name: string;
  /** Without it, the contract serves `verify` only. */
  when?: When;
  /** The tool argument that holds the output. */
  argument?: string;
  schema?: Schema;
  validations: Validation[];
  /** False if every check is on the whole output, whose labels then need not be read. */
  needsFields: boolean;
  vocabulary: Vocabulary;
  notation: Notation;
  confidence?: ConfidenceSettings;
  strategy?: ModelStrategy;
}
