import type { ComponentChildren } from "preact";
import type { Protection } from "../../contract.ts";
import { Copyable } from "../parts/copyable.tsx";
import { Icon } from "../parts/icon.tsx";
import { Prose } from "../parts/prose.tsx";
import { Section } from "../parts/section.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function NextSteps({ steps, drill }: { steps: Protection["steps"]; drill: ComponentChildren }) {
  const progress = W.stepsDone(steps.filter(({ done }) => done).length, steps.length);
  return (
    <Section title={W.nextSteps} tools={<span class="muted small">{say(progress)}</span>}>
      <ol class="card rows">
        {steps.map(({ done, text, command, action }, place) => (
          <li key={place} class="next-step">
            <span class={done ? "step-number good" : "step-number"}>
              {done ? <Icon name="good" /> : place + 1}
              {done && <span class="unseen">{say(W.done)}</span>}
            </span>
            <div class="stack tight">
              <p class={done ? "muted" : undefined}>
                <Prose words={text} />
              </p>
              {action === "drill" ? drill : !done && command && <Copyable text={command} />}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
