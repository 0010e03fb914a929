import { Pending } from "../parts/pending.tsx";
import { Section } from "../parts/section.tsx";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Steps } from "./steps.tsx";

export function EffectSteps({ id }: { id: string }) {
  const reading = useRead("/runs/:id", { id });
  if (reading.failure?.status === 404) return null;
  return (
    <Section title={W.timeline}>
      {reading.data ? <Steps timeline={reading.data} operation={id} /> : <Pending reading={reading} />}
    </Section>
  );
}
