import { expect, onTestFinished, test, vi } from "vitest";
import { checkedRelay } from "../../test/support/checked-relay.ts";
import { journalRig, rawRows } from "../../test/support/journal.ts";
import { inOrder } from "../drill/provider.ts";
import { answerOutput } from "../output/held/answer.ts";
import { trackRecordOf } from "../output/held/record.ts";
import { maskName } from "./mask-name.ts";
import { countNewEvents } from "./statistics/totals.ts";

const KEY = "sk-proj-Zx81kQ4mT7vB2nR9cL5wY3hJ6dF0gA8s";
const tablesWith = (rows, text) => Object.keys(rows).filter((table) => rows[table].includes(text));

test("a key that a client sends as the model's name is in no table", async () => {
  const plan = "when: { model: '*' }\nvalidations: [{ field: budget, rules: [{ type: numeric_range, max: 5 }] }]";
  const script = inOrder({ text: '{"budget":1}' }, ...Array(9).fill({ text: '{"budget":9}' }));
  const relay = await checkedRelay(script, { contracts: { plan } });
  const ask = () => relay.ask({ model: KEY, body: { reasoning_effort: KEY } });
  expect([(await ask()).status, (await ask()).status]).toEqual([200, 422]);
  await answerOutput(relay.store, { id: 1, verdict: "rejected", by: "me" });
  await relay.restart();
  await countNewEvents(relay.store);

  const rows = await rawRows(relay.store);
  expect(tablesWith(rows, KEY.slice(0, 16))).toEqual([]);
  expect(tablesWith(rows, maskName(KEY))).toEqual(
    expect.arrayContaining(["held_outputs", "journal", "journal_totals", "model_habits", "track_records"]),
  );
  const [{ model }] = await relay.events();
  expect(await trackRecordOf(relay.store, "plan", model.replace(maskName(KEY), KEY))).toEqual({ right: 0, wrong: 1 });
});

test("nor is one that names a fallback, or a field of an output", async () => {
  await using rig = await journalRig();
  await rig.write(
    { detail: { to: `a/${KEY}` } },
    { detail: { rules: [`${KEY}:schema`, "api_key:required", "密码:required"] } },
  );
  const { journal } = await rawRows(rig.store);
  expect(journal).not.toContain(KEY);
  expect(journal).toContain("api_key:required");
  expect(journal).toContain("密码:required");
});

test.for(["ollama/top-secret:7b", "openai/ft:gpt-4o:acme:token:9AbCdEfG", "a/claude@20250101", "a/my model"])(
  "%s stays as it is",
  (name) => expect(maskName(name)).toBe(name),
);

test.for([`a/${KEY}`, "a/api_key=9AbCdEfG", "a/https://me:9AbCdEfG@host"])("%s is masked once", (name) => {
  expect(maskName(name)).not.toMatch(/Zx81|9AbC/);
  expect(maskName(maskName(name))).toBe(maskName(name));
});

test("a key of no known shape is masked if a variable holds it, and a local server's stand-in is not", () => {
  onTestFinished(vi.unstubAllEnvs);
  vi.stubEnv("MISTRAL_API_KEY", "Zx81kQ4mT7vB2nR9cL5wY3hJ6dF0gA8s").stubEnv("LM_API_KEY", "lmstudio");
  expect(maskName("lmstudio/Zx81kQ4mT7vB2nR9cL5wY3hJ6dF0gA8s")).toMatch(/^lmstudio\/\[redacted-\w{8}\]$/);
});
