import type { Protection } from "../../contract.ts";
import { Badge } from "../parts/badge.tsx";
import { Notice } from "../parts/notice.tsx";
import { Prose } from "../parts/prose.tsx";
import { Section } from "../parts/section.tsx";
import { Time } from "../parts/time.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

const TONES = { on: "good", partly: "warning", off: "off" } as const;

export function Protected({ protection: { parts, providers, problems, hosts } }: { protection: Protection }) {
  return (
    <Section title={W.protection}>
      {problems.map((problem) => (
        <Notice key={problem.en} tone="warning" words={problem} />
      ))}
      <ul class="card rows parts">
        {parts.map(({ part, state, detail }) => (
          <li key={part}>
            <div class="spread">
              <strong>{say(W.part[part])}</strong>
              <Badge tone={TONES[state]} words={W.partState[state]} />
            </div>
            <p class="muted small">
              <Prose words={detail} />
            </p>
          </li>
        ))}
        {providers.length > 0 && (
          <li class="stack tight">
            <strong>{say(W.providers)}</strong>
            {providers.map(({ name, protected: isOn, reason }) => (
              <div key={name} class="small">
                <div class="spread">
                  {name}
                  <Badge tone={isOn ? "good" : "warning"} words={isOn ? W.isProtected : W.notProtected} />
                </div>
                {reason && <p class="muted">{reason}</p>}
              </div>
            ))}
          </li>
        )}
        {hosts.length > 0 && (
          <li class="stack tight">
            <strong>{say(W.hosts)}</strong>
            {hosts.map(({ name, seenAt, isThis }, place) => (
              <div key={place} class="spread small">
                {name}
                <span class="muted">{isThis ? say(W.thisHost) : <Time at={seenAt} />}</span>
              </div>
            ))}
          </li>
        )}
      </ul>
    </Section>
  );
}
