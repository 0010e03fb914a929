import { reveal } from "../format.ts";
import { Pending } from "../parts/pending.tsx";
import { View } from "../parts/view.tsx";
import { say } from "../state/preferences.ts";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Steps } from "./steps.tsx";

export function Run({ id }: { id: string }) {
  const reading = useRead("/runs/:id", { id });
  const timeline = reading.data;
  return (
    <View title={reveal(timeline?.task ?? say(W.run))} back={{ to: "#/runs", words: W.runs }}>
      <p class="item-facts code">{reveal(timeline?.id ?? id)}</p>
      {timeline ? <Steps timeline={timeline} /> : <Pending reading={reading} />}
    </View>
  );
}
