import { findHome } from "../config/home.ts";
import { isKnownGood } from "../healer/config/snapshots.ts";
import { findInstall } from "../openclaw/install.ts";

/** A gateway waits for this, so the healer is loaded only for a config that has changed. */
export async function beforeStartCommand({ profile }: { profile?: string }): Promise<void> {
  if (isKnownGood({ home: findHome(), install: findInstall(profile) })) return;
  (await import("./warm-up.ts")).warmUp(profile);
  const [{ findWard }, { prepareStart }, { raiseAlert }] = await Promise.all([
    import("./ward.ts"),
    import("../healer/watch/prepare.ts"),
    import("../review/notify/alerts.ts"),
  ]);
  const { repairs, report, alert } = await prepareStart(findWard(profile));
  if (alert) raiseAlert(findHome(), alert);
  if (repairs.length > 0) console.log(`clawmend repaired the config: ${report ?? repairs.join(" | ")}`);
}
