import type { ItemDetail } from "../../contract.ts";
import { Notice } from "../parts/notice.tsx";
import { Result } from "../parts/result.tsx";
import { Section } from "../parts/section.tsx";
import { useMayDecide } from "../state/me.ts";
import { W } from "../words.ts";
import { Option } from "./option.tsx";
import type { Deciding } from "./use-deciding.ts";

export function Options({ item, deciding }: { item: ItemDetail; deciding: Deciding }) {
  const mayDecide = useMayDecide();
  // Each candidate has a button of its own that accepts it.
  const options = item.options.filter(({ choice }) => choice !== "approve" || !item.candidates);
  return (
    <Section title={item.candidates && mayDecide ? W.noneWillDo : W.yourDecision} class="item-decision">
      {mayDecide ? (
        <ul class="card rows">
          {options.map((option) => (
            <Option key={option.choice} option={option} deciding={deciding} />
          ))}
        </ul>
      ) : (
        <Notice tone="plain" words={W.cannotDecide} />
      )}
      <Result failure={deciding.failure?.problems ? undefined : deciding.failure} message={deciding.sent?.next} />
    </Section>
  );
}
