import { useErrorBoundary } from "preact/hooks";
import { Overview } from "../overview/overview.tsx";
import { Notice } from "../parts/notice.tsx";
import { View } from "../parts/view.tsx";
import { Effect } from "../records/effect.tsx";
import { Ledger } from "../records/ledger.tsx";
import { Repairs } from "../records/repairs.tsx";
import { Run } from "../records/run.tsx";
import { Runs } from "../records/runs.tsx";
import { Item } from "../review/item.tsx";
import { Queue } from "../review/queue.tsx";
import { say } from "../state/preferences.ts";
import { partsOf } from "../state/route.ts";
import { W } from "../words.ts";

export function Routed({ path }: { path: string }) {
  const [error] = useErrorBoundary(console.error);
  if (error) return <Notice tone="bad" role="alert" words={W.crashed} />;
  const { section, id } = partsOf(path);
  switch (section) {
    case "":
      return <Overview />;
    case "review":
      return id ? <Item id={id} /> : <Queue />;
    case "runs":
      return id ? <Run id={id} /> : <Runs />;
    case "ledger":
      return id ? <Effect id={id} /> : <Ledger />;
    case "repairs":
      return <Repairs />;
    default:
      return <View title={say(W.notFound)} back={{ to: "#/", words: W.overview }} />;
  }
}
