import type { Words } from "../journal/causes.ts";

export interface Problem {
  /** Absent if it is about the whole output. */
  field?: string;
  /** A rule's type, or `unreadable`, `missing`, `conflict` or `schema`. */
  rule: string;
  /** `form`: unreadable, incomplete or against the schema. `value`: a rule failed. `disputed`: a model objects. */
  kind: "form" | "value" | "disputed";
  message: Words;
}

/** A rule that could not run, for want of a model or a source. */
export interface Unchecked {
  field?: string;
  rule: string;
  reason: Words;
}

/** One consultation of a model. */
export interface CrossCheck {
  field?: string;
  /** A rule's type, or `confidence`. */
  rule: string;
  agrees: boolean;
}

export interface Confidence {
  /** From 0 to 1. */
  score: number;
  /** Absent without embeddings; `note` then says so. */
  similarity?: number;
  consistency: number;
  /** What the record of accuracy added or took away. */
  adjustment: number;
  note?: Words;
}

/** How the owner has judged a model's held outputs for one contract. */
export interface TrackRecord {
  right: number;
  wrong: number;
}

export interface Candidate {
  model: string;
  text: string;
  problems: Problem[];
}

export interface Judgement {
  /** `doubtful`: it breaks no rule, but could not be confirmed. Asking again would not settle it; a person must. */
  status: "valid" | "invalid" | "doubtful";
  problems: Problem[];
  unchecked: Unchecked[];
  crossChecks: CrossCheck[];
  confidence?: Confidence;
  /** Why it is doubtful. */
  doubt?: Words;
  /** A second answer that differs. */
  rival?: Candidate;
}
