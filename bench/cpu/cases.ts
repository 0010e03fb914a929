/** How each row's turns differ from `USUAL`. */
export const CASES = {
  paced: { pace: "paced" },
  burst: { pace: "burst" },
  "counted-burst": { pace: "burst", counted: true },
  "one-chunk": {},
  "varied-frames": { varied: true },
  "tool-call": { content: "call" },
  "not-streamed": { pace: "document" },
  small: { kilobytes: 1, exchanges: 0, events: 20 },
  "nothing-repeats": { repeats: false },
  "ten-times": { kilobytes: 600, exchanges: 80, events: 2000 },
};

/** About `turns` turns of the quickest kind, and fewer of those that take long. */
export function amountOf({ pace, events = 0 }, turns) {
  const cost = pace === "paced" ? 50 : pace === "burst" || events > 1000 ? 5 : 1;
  const turnsPerClient = Math.ceil(10 / cost);
  return { rounds: Math.ceil(turns / cost / 8 / turnsPerClient), turnsPerClient };
}
