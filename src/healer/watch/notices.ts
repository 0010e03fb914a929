import type { Phase, Step, Vigil } from "./policy.ts";

/** The log's event and text on entering each phase. */
export const NOTICES: Record<Exclude<Phase, "unseen">, [event: string, text: string]> = {
  serving: ["serving", "The gateway is serving."],
  busy: ["busy", "The gateway is starting or stopping."],
  silent: ["silent", "The gateway did not answer."],
  frozen: ["frozen", "The gateway is frozen."],
  down: ["down", "The gateway is down."],
  reviving: ["down", "The gateway is down, and its service manager or its own restart is about to start it."],
  resting: ["stopped", "The gateway is not meant to run: it was stopped, or never started here."],
};

export function symptomOf(step: Step, { phase, starts }: Vigil): string {
  if (step === "escalate") return `The gateway keeps failing, after ${starts} restarts in a row.`;
  return phase === "frozen" ? "The gateway is frozen and does not answer." : "The gateway is not running.";
}
