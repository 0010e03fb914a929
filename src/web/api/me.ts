import { VERSION } from "../../config/version.ts";
import { readHosts } from "../../store/hosts.ts";
import { hostOf } from "../../store/vantage.ts";
import type { Me } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";

export function addMe(api: Api, { ledger }: ApiOptions): void {
  async function hostName(): Promise<string | undefined> {
    const { store } = await ledger.get();
    return (await readHosts(store)).find(({ id }) => id === hostOf(store))?.name;
  }

  api.get("/me", async (c) => {
    const { name, mayDecide } = c.get("caller");
    // The page has to open while the database is broken, in order to say so.
    return c.json({ name, mayDecide, version: VERSION, host: await hostName().catch(() => undefined) } satisfies Me);
  });
}
