import type { ItemDetail } from "../../contract.ts";
import { Pending } from "../parts/pending.tsx";
import { View } from "../parts/view.tsx";
import { say } from "../state/preferences.ts";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { ItemBody } from "./item-body.tsx";

const SEQUEL_POLL_MS = 3000;

const pollMs = ({ sequel }: ItemDetail): number | undefined =>
  sequel?.state === "waiting" ? SEQUEL_POLL_MS : undefined;

export function Item({ id }: { id: string }) {
  const reading = useRead("/review/:id", { id }, { pollMs });
  const item = reading.data;
  return (
    <View title={say(item?.title ?? W.item(id))} back={{ to: "#/review", words: W.review }}>
      {item ? <ItemBody latest={item} reading={reading} /> : <Pending reading={reading} />}
    </View>
  );
}
