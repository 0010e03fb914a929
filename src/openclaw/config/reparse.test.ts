import * as fc from "fast-check";
import { expect, test } from "vitest";
import { reparse } from "./reparse.ts";
import { buildTree } from "./tree.ts";

test("reading only around a change gives the tree that reading everything gives", async () => {
  const word = fc.constantFrom("a", "}", "]", '"', "//");
  const value = fc.anything({ key: word, values: [word], maxDepth: 3, maxKeys: 3 });
  const list = fc.array(value, { maxLength: 3 });
  const textOf = (items) => `// note\n${JSON.stringify({ first: [1], items, last: { a: [2] } }, null, 1)}`;
  let patched = 0;
  const property = fc.property(list, list, list, list, (head, removed, added, tail) => {
    const [before, after] = [removed, added].map((middle) => textOf([...head, ...middle, ...tail]));
    const tree = reparse(buildTree(before), before, after);
    if (tree) patched++;
    expect(tree ?? buildTree(after)).toEqual(buildTree(after));
  });
  await fc.assert(property, { seed: 3, numRuns: 400 });
  expect(patched).toBeGreaterThan(300);
});
