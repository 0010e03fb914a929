import { VERSION } from "../../config/version.ts";
import { readHosts } from "../../store/hosts.ts";
import { hostOf } from "../../store/vantage.ts";
import type { Me } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import { ifAnswering } from "./if-answering.ts";

export function addMe(api: Api, { ledger }: ApiOptions): void {
  api.get("/me", async (c) => {
    const { name, mayDecide } = c.get("caller");
    // The page has to open while the database is broken, in order to say so.
    const own = await ifAnswering(ledger, async (store) =>
      (await readHosts(store)).filter(({ id }) => id === hostOf(store)),
    ).catch(() => []);
    return c.json({ name, mayDecide, version: VERSION, host: own[0]?.name } satisfies Me);
  });
}
