import { isKnownGood } from "../healer/config/snapshots.ts";
import { findTarget } from "../openclaw/install.ts";

/** A gateway waits for this, so the healer is loaded only for a config that has changed. */
export async function beforeStartCommand({ profile }: { profile?: string }): Promise<void> {
  const target = findTarget(profile);
  if (isKnownGood(target)) return;
  (await import("./warm-up.ts")).warmUp(profile);
  const [{ findWard }, { prepareStart }, { raiseAlert }] = await Promise.all([
    import("./ward.ts"),
    import("../healer/watch/prepare.ts"),
    import("../review/notify/alerts.ts"),
  ]);
  const { repairs, report, alert } = await prepareStart(findWard(profile));
  if (alert) raiseAlert(target.home, alert);
  if (repairs.length > 0) console.log(`clawmend repaired the config: ${report ?? repairs.join(" | ")}`);
}
