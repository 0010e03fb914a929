import type { ModelChoice } from "../../config/models.ts";
import type { Words } from "../../journal/causes.ts";

/** How a contract's numbers and dates are read. */
export interface Notation {
  /** An IANA name. A date or time that names no zone is in this one. */
  timeZone: string;
  /** Settles `03/04/2027`. Without it such a date is ambiguous. */
  dateOrder?: "dmy" | "mdy";
  /** Settles `1.234`. */
  decimalMark?: "." | ",";
}

/** What a rule may look at besides its own field. */
export interface Scene {
  /** The whole output, as the model wrote it. */
  output: string;
  /** The name of the rule's field. Absent for a rule on the whole output. */
  field: string | undefined;
  /**
   * The values of another field: none if it is missing, several for a path such as `items[].amount`. In a list or table
   * that both are in, only those of the same row. Rows that see the same values get the same array.
   */
  valuesOf(field: string): readonly unknown[];
  /** The items of a list straight under the field's line. They may go on with its value, or only remark on it. */
  listBelow?: string[];
  /** What the model worked from. Absent if `verify` was given none. */
  source: string | undefined;
  notation: Notation;
  now: number;
}

/** The models that a check may consult. Each rejects with an `Error` that names the cause if it gets no answer. */
export interface Models {
  /** One question in a conversation of its own. Without a `model`, it goes to the one that wrote the output. */
  ask(prompt: string, model?: ModelChoice): Promise<{ model: string; text: string }>;
  /** Sets the original task afresh, and gives the same kind of output. Only the relay has the task. */
  again?(model?: ModelChoice): Promise<{ model: string; text: string }>;
  /** Absent if no embedding model is configured. */
  embed?(texts: string[]): Promise<number[][]>;
}

/**
 * What is wrong, as a clause without the field's name: what was found, and what is expected. The model reads it to
 * correct itself, and so does the owner.
 */
export type Objection = Words | undefined;

interface RuleBase {
  /** As written in the contract. */
  type: string;
  /** Without a source the rule is reported as not checked. */
  needsSource?: boolean;
  /** It may call `valuesOf`. */
  needsFields?: boolean;
}

export interface PlainRule extends RuleBase {
  /** `value` is a JSON value, or the text of a labelled field. It is never missing. */
  check(value: unknown, scene: Scene): Objection;
}

/** Runs only once all plain rules have passed, since it costs a request. */
export interface ModelRule extends RuleBase {
  consult(value: unknown, scene: Scene, models: Models): Promise<Objection>;
}

export type Rule = PlainRule | ModelRule;
