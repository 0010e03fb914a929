import { heal } from "../heal.ts";
import type { Ward } from "../patient.ts";
import type { HealResult } from "../result.ts";
import { openDesk } from "./desk.ts";

/** Makes the repairs that the owner has approved, if there are any. It starts no gateway unless one of them does. */
export async function tend(ward: Ward): Promise<HealResult | undefined> {
  await using desk = openDesk(ward);
  if ((await desk.approved()).length === 0) return undefined;
  return await heal(ward, { trigger: "owner", restart: false, network: false, onlyApproved: true });
}
