/** The longest that a model turn waits for something that it can do without. */
const TURN_WAITS_MS = 500;

/** Nothing, if `work` takes longer. It goes on meanwhile, and a late failure is ignored. */
export function promptly<Result>(work: Promise<Result>, withinMs = TURN_WAITS_MS): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, withinMs, undefined);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** As `promptly`, for work on the database that cannot be done without: it rejects. */
export async function inTime<Result>(work: Promise<Result>, withinMs: number): Promise<Result> {
  const done = await promptly(
    work.then((result) => ({ result })),
    withinMs,
  );
  if (!done) throw new Error(`the database did not answer in ${withinMs / 1000} s`);
  return done.result;
}
