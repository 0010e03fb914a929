import { describeCause, type Language, type Words } from "../causes.ts";
import type { AnyEvent, JournalEvent } from "../event.ts";
import { fieldsOf } from "../format.ts";
import { oneLine } from "../one-line.ts";
import type { Step } from "./steps.ts";
import { EFFECT_STEPS, GUARD_STEPS, HEALER_STEPS, RELAY_STEPS, REVIEW_STEPS, type Wording } from "./wordings.ts";

const CHECKS = ["repair", "reject", "correct", "ask", "cross_check", "review"];
const KINDS = { effects: "effect", guard: "effect", review: "decision", healer: "repair" } as const;

export function stepOf(event: AnyEvent): Step {
  const shown = Object.entries(fieldsOf(event)).filter(([name, value]) => value !== undefined && name !== "run");
  const fields = Object.fromEntries(shown) as Step["fields"];
  // An event of a later release is shown by its name.
  const [tone, en, zh] = wordingOf(event) ?? ["plain", event.action, event.action];
  const fill = (template: string, language: Language): string =>
    oneLine(
      template.replace(/\{(\w+)\}/g, (_, name) =>
        name === "cause" ? causeOf(event, language) : String(fields[name] ?? "?"),
      ),
    );
  const text: Words = { en: fill(en, "en"), zh: fill(zh, "zh") };
  const { at, part, action, run } = event;
  return {
    at,
    kind: part === "relay" || part === "drill" ? (CHECKS.includes(action) ? "check" : "attempt") : KINDS[part],
    tone,
    text,
    fields,
    item: fields.item as number | undefined,
    operation: part === "effects" ? run : undefined,
  };
}

function wordingOf(event: AnyEvent): Wording | undefined {
  switch (event.part) {
    case "effects":
      return EFFECT_STEPS[event.action];
    case "guard":
      return GUARD_STEPS[event.action];
    case "review":
      return REVIEW_STEPS[event.action];
    case "healer":
      return HEALER_STEPS[event.action];
    default:
      return RELAY_STEPS[relayStep(event)];
  }
}

function relayStep({ action, attempt, class: cause, detail }: JournalEvent): keyof typeof RELAY_STEPS {
  if (action === "answer" && attempt !== 1) return attempt > 1 ? "save" : "replay";
  if (action === "cross_check" && detail?.agrees === false) return "dispute";
  return action === "pass" && !cause ? "pass_reply" : action;
}

function causeOf(event: AnyEvent, language: Language): string {
  const cause = (event as JournalEvent).class;
  return cause ? describeCause(cause, language) : { en: "the attempt failed", zh: "本次尝试失败" }[language];
}
