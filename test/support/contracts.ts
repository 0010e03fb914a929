import { checkOutput } from "../../src/output/contracts/check.ts";
import { parseContract } from "../../src/output/contracts/load.ts";

/** A contract from YAML, or from data, since JSON is YAML. */
export function contractOf(written) {
  return parseContract(typeof written === "string" ? written : JSON.stringify(written), "c.yaml");
}

export function check(written, output, source) {
  const text = typeof output === "string" ? output : JSON.stringify(output);
  return checkOutput(contractOf(written), text, { source, now: Date.UTC(2027, 0, 4) });
}

/** Each problem as "field rule". */
export function faults(written, output) {
  return check(written, output).problems.map(({ field = "", rule }) => `${field} ${rule}`.trim());
}
