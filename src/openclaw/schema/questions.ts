import type { Schema } from "./shapes.ts";

/** A reason for which OpenClaw refuses a config, or warns of it, in its own words. */
export interface Issue {
  /** Joined with dots, even where a key holds one. */
  path: string;
  message: string;
  allowedValues?: string[];
  isWarning?: boolean;
}

/** What the installed OpenClaw can tell about a config. */
export interface Answers {
  issues: Issue[];
  /** With the schemas of its channels and plugins. */
  schema: Schema;
  /** Those that need no entry in the config, each with the models of its catalog. */
  providers: Record<string, string[]>;
  /** The config with every retired key rewritten or dropped. */
  migrated: Record<string, unknown>;
}

export interface Question {
  id: number;
  name: keyof Answers;
  config: object;
}
