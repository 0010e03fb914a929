import { UsageError } from "../../config/usage-error.ts";
import { findGateway } from "../gateway/find.ts";
import type { Ward } from "../patient.ts";
import { openDesk } from "./desk.ts";
import { lockRepairs } from "./lock.ts";
import { putBack } from "./put-back.ts";
import { type RepairRecord, recordsOf, saveRecord } from "./records.ts";

export interface Undone {
  repairs: RepairRecord[];
  /** Logs of which a full disk left no room for a copy. */
  gone: string[];
  /** Why it stopped short. */
  problem?: string;
}

/** Takes back one repair, or all of a heal's, newest first. With no name, the latest heal that has any left. */
export async function undo(ward: Ward, name?: string): Promise<Undone> {
  using _ = await lockRepairs(ward.home);
  await using desk = openDesk(ward);
  const undone: Undone = { repairs: [], gone: [] };
  for (const record of chosen(recordsOf(ward), name).toReversed()) {
    try {
      await refuseUnderGateway(ward, record);
      undone.gone.push(...(await putBack(ward.home, record)));
    } catch (error) {
      undone.problem = `Repair ${record.id} was not undone: ${(error as Error).message}`;
      break;
    }
    record.state = "undone";
    saveRecord(ward.home, record);
    undone.repairs.push(record);
  }
  await desk.journal(undone.repairs);
  return undone;
}

function chosen(records: RepairRecord[], name: string | undefined): RepairRecord[] {
  const standing = records.filter(
    ({ state, kept }) => state !== "undone" && state !== "rolled_back" && kept.length > 0,
  );
  const wanted = name ?? standing.at(-1)?.heal;
  const isWanted = ({ id, heal }: RepairRecord): boolean => id === wanted || heal === wanted;
  if (name === undefined || standing.some(isWanted)) return standing.filter(isWanted);
  const state = records.find(isWanted)?.state;
  if (!state) throw new UsageError(`This install has no repair ${name}. \`clawmend stats\` lists the latest.`);
  throw new Error(
    `Repair ${name} ${state === "kept" ? "changed no file" : "has been taken back already"}. Nothing was changed.`,
  );
}

async function refuseUnderGateway(ward: Ward, { kept }: RepairRecord): Promise<void> {
  if (!kept.some(({ is, file }) => is !== "mode" && file.includes(".sqlite"))) return;
  const { state } = await findGateway(ward);
  if (state !== "not_running" && state !== "port_taken" && state !== "remote") {
    throw new Error("it changed a database that the gateway has open. Stop the gateway first.");
  }
}
