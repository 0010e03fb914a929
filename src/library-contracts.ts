// The half of the library that is loaded on first use, so that a caller of `runOnce` does not pay for the rules.
export { loadContract, parseContract } from "./output/contracts/load.ts";
export { verifyOutput } from "./verify.ts";
