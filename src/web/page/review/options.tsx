import type { ItemDetail } from "../../contract.ts";
import { Notice } from "../parts/notice.tsx";
import { Prose } from "../parts/prose.tsx";
import { Result } from "../parts/result.tsx";
import { Section } from "../parts/section.tsx";
import { useMayDecide } from "../state/me.ts";
import { W } from "../words.ts";
import { Option } from "./option.tsx";
import type { Deciding } from "./use-deciding.ts";

export function Options({ item, deciding }: { item: ItemDetail; deciding: Deciding }) {
  const mayDecide = useMayDecide();
  return (
    <Section title={W.yourDecision} class="item-decision">
      {mayDecide ? (
        <ul class="card rows">
          {item.options.map((option) => (
            <li key={option.choice} class="option">
              {/* Each candidate has a button of its own for this. */}
              {option.choice === "approve" && item.candidates?.length ? (
                <p class="muted small">
                  <Prose words={option.effect} />
                </p>
              ) : (
                <Option option={option} deciding={deciding} />
              )}
            </li>
          ))}
        </ul>
      ) : (
        <Notice tone="plain" words={W.cannotDecide} />
      )}
      <Result failure={deciding.failure?.problems ? undefined : deciding.failure} message={deciding.sent?.next} />
    </Section>
  );
}
