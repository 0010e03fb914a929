import type { Range, Statistics } from "../../../journal/statistics/figures.ts";
import type { Protection } from "../../contract.ts";
import { Pending } from "../parts/pending.tsx";
import { View } from "../parts/view.tsx";
import { createCell, useCell } from "../state/cell.ts";
import { say } from "../state/preferences.ts";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Activity } from "./activity.tsx";
import { NeedsMe } from "./needs-me.tsx";
import { ProviderHealth } from "./provider-health.tsx";
import { Standing } from "./standing.tsx";

const CHECK_POLL_MS = 500;
const COUNT_POLL_MS = 1500;

const period = createCell<Range>("7d");
const whileCounting = ({ isCounted }: Statistics): number | undefined => (isCounted ? undefined : COUNT_POLL_MS);
const whileChecking = ({ isChecking }: Protection): number | undefined => (isChecking ? CHECK_POLL_MS : undefined);

export function Overview() {
  const overview = useRead("/overview", { range: useCell(period) }, { pollMs: whileCounting });
  const protection = useRead("/protection", {}, { pollMs: whileChecking });
  const { data: standing } = protection;
  const isRead = standing && (standing.parts.length > 0 || !standing.isChecking);
  return (
    <View title={say(W.overview)}>
      {overview.data ? <NeedsMe overview={overview.data} /> : <Pending reading={overview} />}
      <div class="overview">
        <div class="overview-side">{isRead ? <Standing latest={standing} /> : <Pending reading={protection} />}</div>
        {overview.data && (
          <div class="overview-main">
            <Activity overview={overview.data} period={period} />
            <ProviderHealth statistics={overview.data} />
          </div>
        )}
      </div>
    </View>
  );
}
