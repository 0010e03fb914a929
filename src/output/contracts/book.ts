import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { FollowedFile } from "../../config/follow-file.ts";
import { refuseTextEnding } from "../../config/text-file.ts";
import type { Contract } from "./contract.ts";
import { loadContract } from "./load.ts";

const RECHECK_MS = 250;

interface Entry {
  /** The last version that loaded. */
  contract?: Contract;
  error?: string;
  stamp: string;
}

export function contractsFolder(home: string): string {
  return join(home, "contracts");
}

/** Not schemas, and not the hidden files that editors and file managers leave. */
export function isContractName(name: string): boolean {
  return /^(?!\.|~\$).*\.ya?ml(?:\.txt)?$/i.test(name) && !/\.schema\.ya?ml(?:\.txt)?$/i.test(name);
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

export function readContracts(home: string): { contracts: Contract[]; errors: string[] } {
  const errors: string[] = [];
  const contracts = follow(contractsFolder(home), (error) => errors.push(error))();
  return { contracts, errors };
}

/** Each file stands alone: one that no longer loads keeps its last good version, and the others are untouched. */
export function followContracts(home: string, warn: (message: string) => void): FollowedFile<Contract[]> {
  const refresh = follow(contractsFolder(home), (error, isKept) => {
    const fate = isKept ? "The last good version stays in force" : "It is not in force";
    warn(`${error}\n${fate} until this is fixed.`);
  });
  let contracts: Contract[] = [];
  let checkedAt = -Infinity;

  function now(): Contract[] {
    contracts = refresh();
    checkedAt = performance.now();
    return contracts;
  }

  now();
  return { now, recent: () => (performance.now() - checkedAt < RECHECK_MS ? contracts : now()) };
}

function follow(folder: string, report: (error: string, isKept: boolean) => void): () => Contract[] {
  let entries = new Map<string, Entry>();
  let folderError: string | undefined;

  function reload(name: string, names: string[]): Entry {
    const file = join(folder, name);
    const known = entries.get(name);
    // What mends a broken contract may be any file beside it: its schema's.
    const stampFor = ({ contract, error }: Partial<Entry>): string =>
      [contract?.schema?.file, ...(error ? names.map((other) => join(folder, other)) : [])].map(stampOf).join();
    const own = stampOf(file);
    if (known?.stamp === own + stampFor(known ?? {})) return known;
    let entry: Omit<Entry, "stamp">;
    try {
      refuseTextEnding(file);
      entry = { contract: loadContract(file) };
    } catch (error) {
      entry = { contract: known?.contract, error: (error as Error).message };
    }
    if (entry.error && entry.error !== known?.error) report(entry.error, entry.contract !== undefined);
    return { ...entry, stamp: own + stampFor(entry) };
  }

  return () => {
    try {
      const names = namesIn(folder);
      entries = new Map(names.filter(isContractName).map((name) => [name, reload(name, names)]));
      folderError = undefined;
    } catch (error) {
      const { message } = error as Error;
      if (message !== folderError) report(`${folder}: ${message}`, entries.size > 0);
      folderError = message;
    }
    return [...entries.values()].flatMap(({ contract }) => contract ?? []);
  };
}

function stampOf(file: string | undefined): string {
  if (file === undefined) return "";
  try {
    const stats = statSync(file);
    return `${stats.ino} ${stats.ctimeMs} ${stats.size};`;
  } catch (error) {
    return `${(error as NodeJS.ErrnoException).code};`;
  }
}
