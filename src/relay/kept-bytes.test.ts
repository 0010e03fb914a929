import { expect, test } from "vitest";
import { KeptBytes } from "./kept-bytes.ts";

test.each([0, 10, 50_000])("%i frames come back whole and in order, once", (count) => {
  const frames = Array.from({ length: count }, (_, at) => Buffer.from(`data: {"text":"第 ${at} 句"}\n\n`));
  const kept = new KeptBytes();
  for (const frame of frames) kept.push(frame);
  expect(kept.takeAll().equals(Buffer.concat(frames))).toBe(true);
  expect(kept.takeAll()).toHaveLength(0);
});
