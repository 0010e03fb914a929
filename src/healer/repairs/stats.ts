import { loadCases } from "../cases/library.ts";
import { type RepairRecord, readRecords } from "./records.ts";

export interface Stats {
  cases: number;
  /** Every repair that was tried. */
  records: number;
  automaticFixes: number;
  assistedFixes: number;
  rolledBack: number;
  undone: number;
  /** The share of records that were verified and still stand. Null with no records. */
  successRate: number | null;
}

export function statsOf(home: string): { stats: Stats; records: RepairRecord[] } {
  const records = readRecords(home);
  const count = (state: RepairRecord["state"], kind?: RepairRecord["kind"]): number =>
    records.filter((one) => one.state === state && (kind ?? one.kind) === one.kind).length;
  const stats = {
    cases: loadCases(home).length,
    records: records.length,
    automaticFixes: count("kept", "automatic"),
    assistedFixes: count("kept", "assisted"),
    rolledBack: count("rolled_back"),
    undone: count("undone"),
    successRate: records.length > 0 ? count("kept") / records.length : null,
  };
  return { stats, records };
}
