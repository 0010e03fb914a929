import type { ComponentChildren } from "preact";
import type { Protection } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Copyable } from "../parts/copyable.tsx";
import { Icon } from "../parts/icon.tsx";
import { Prose } from "../parts/prose.tsx";
import { Section } from "../parts/section.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

interface Props {
  steps: Protection["steps"];
  drill: ComponentChildren;
  isFolded: boolean;
  onFold(isFolded: boolean): void;
}

export function NextSteps({ steps, drill, isFolded, onFold }: Props) {
  const progress = W.stepsDone(steps.filter(({ done }) => done).length, steps.length);
  const tools = (
    <span class="spread fold muted small">
      {say(progress)}
      <Button look="quiet" onPress={() => onFold(!isFolded)}>
        {say(isFolded ? W.show : W.hide)}
      </Button>
    </span>
  );
  return (
    <Section title={W.nextSteps} tools={tools}>
      {!isFolded && (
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
      )}
    </Section>
  );
}
