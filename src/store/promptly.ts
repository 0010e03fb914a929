/** The longest that a model turn waits for something that it can do without. */
const TURN_WAITS_MS = 500;

/** Nothing, if `work` takes longer. It goes on meanwhile, and a late failure is ignored. */
export function promptly<Result>(work: Promise<Result>, withinMs = TURN_WAITS_MS): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, withinMs, undefined);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
