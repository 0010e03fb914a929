import type { Words } from "../causes.ts";

export interface RunSummary {
  /** For `readTimeline`. */
  id: string;
  /** Of its latest step. */
  at: number;
  /** The job's or the agent's name, where the plugin gave one. */
  task?: string;
  model?: string;
  /** That of its latest step. */
  tone: Step["tone"];
  summary: Words;
}

export interface Step {
  at: number;
  kind: "attempt" | "check" | "effect" | "decision" | "repair";
  tone: "good" | "plain" | "warning" | "bad";
  /** One sentence. */
  text: Words;
  /** As `clawmend log` names them. */
  fields: Record<string, string | number>;
  item?: number;
  operation?: string;
}

export interface Timeline {
  id: string;
  task?: string;
  /** Oldest first. */
  steps: Step[];
  /** Earlier steps were left out. */
  isCut: boolean;
}
