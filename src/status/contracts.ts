import { needsRun } from "../output/contracts/binding.ts";
import { readContracts } from "../output/contracts/book.ts";
import type { Contract } from "../output/contracts/contract.ts";

export interface ContractStatus {
  name: string;
  inForce: boolean;
  /** Why not. */
  reason?: string;
}

/** `runsAreKnown`: the plugin tells the relay each request's agent and job. */
export function contractStatus(home: string, runsAreKnown: boolean): { contracts: ContractStatus[]; errors: string[] } {
  const { contracts, errors } = readContracts(home);
  const statusOf = (contract: Contract): ContractStatus => {
    const reason = whyUnbound(contract, runsAreKnown);
    return { name: contract.name, inForce: reason === undefined, reason };
  };
  return { contracts: contracts.map(statusOf), errors };
}

function whyUnbound(contract: Contract, runsAreKnown: boolean): string | undefined {
  if (!contract.when) return "it has no `when`, so only `verify` uses it";
  if (needsRun(contract) && !runsAreKnown) return "it is chosen by agent or job, and the plugin does not describe runs";
  return undefined;
}
