import { writeSetting } from "../config/edit.ts";
import { CODING_AGENTS } from "../config/schema.ts";
import { UsageError } from "../config/usage-error.ts";
import { findAgent } from "../healer/escalation/agents.ts";
import type { Ward } from "../healer/patient.ts";
import { askLine } from "./ask.ts";

type Choice = (typeof CODING_AGENTS)[number] | "none";

const WHAT_IT_GETS =
  "When a repair fails, it is sent the diagnosis with secrets masked, and its plan waits for your review.";

export function parseChoice(name: string | undefined): Choice | undefined {
  const choice = [...CODING_AGENTS, "none" as const].find((known) => known === name?.toLowerCase());
  if (choice || name === undefined) return choice;
  throw new UsageError(
    `--coding-agent takes ${CODING_AGENTS.join(", ")} or none. For another program, set healer.coding_agent to its command.`,
  );
}

export function isNewChoice({ settings }: Ward, choice: Choice | undefined): choice is Choice {
  return choice !== undefined && choice !== (settings.coding_agent ?? "none");
}

/** Nothing if one is chosen already, none is installed, or the user wants none. */
export async function askForAgent(ward: Ward): Promise<Choice | undefined> {
  const found = ward.settings.coding_agent ? [] : CODING_AGENTS.filter((name) => isInstalled(ward, name));
  if (found.length === 0) return undefined;
  console.log(`A coding agent can help the healer. ${WHAT_IT_GETS} Without one, nothing leaves this machine.`);
  for (;;) {
    const answer = (await askLine(`Which one? [${found.join(", ")}; Enter for none] `)).toLowerCase();
    const choice = found.find((name) => name === answer);
    if (choice || ["", "none", "n", "no"].includes(answer)) return choice;
  }
}

/** Returns what to tell the user. */
export function chooseAgent(ward: Ward, choice: Choice): string {
  writeSetting(ward.home, "healer.coding_agent", choice === "none" ? "null" : choice);
  if (choice === "none") return "No coding agent is used.";
  return `The coding agent is ${choice}${isInstalled(ward, choice) ? "" : ", which is not on PATH yet"}. ${WHAT_IT_GETS}`;
}

function isInstalled(ward: Ward, coding_agent: Exclude<Choice, "none">): boolean {
  return findAgent({ ...ward, settings: { ...ward.settings, coding_agent } })?.file !== undefined;
}
