import { runDrill } from "../../../drill/drill.ts";
import { drillGateway } from "../../../drill/gateway.ts";
import { recordDrill } from "../../../status/last-drill.ts";
import { installServed } from "./install.ts";

export async function drill(home: string): Promise<void> {
  await recordDrill(home, async () => {
    const results = await runDrill(home, () => {});
    const gateway = await drillGateway(home, installServed(home).profile);
    return gateway ? [...results, gateway] : results;
  });
}
