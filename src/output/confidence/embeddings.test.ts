import { expect, test } from "vitest";
import { embeddingsRequest, readEmbeddings } from "./embeddings.ts";
import { similarityOf } from "./similarity.ts";

test.for([
  ["https://api.openai.com/v1", undefined, "/v1/embeddings"],
  ["https://host.test/compatible-mode/v1/", undefined, "/compatible-mode/v1/embeddings"],
  ["https://host.test/v1/embeddings", undefined, "/v1/embeddings"],
  ["http://localhost:11434/v1", undefined, "/v1/embeddings"],
  ["http://localhost:11434", undefined, "/api/embed"],
  ["http://host.test/ollama/api/", "ollama", "/ollama/api/embed"],
  ["http://host.test/v1", "ollama", "/api/embed"],
])("%s with api %s is asked at %s", ([url, api, path]) => {
  const request = embeddingsRequest({ model: "all-minilm", api }, new URL(url), ["a"]);
  expect(request).toMatchObject({ path, body: { model: "all-minilm", input: ["a"] } });
});

test("both kinds of reply are read, in the order of the texts", () => {
  const data = [
    { index: 1, embedding: [2] },
    { index: 0, embedding: [1] },
  ];
  expect(readEmbeddings({ data }, 2)).toEqual([[1], [2]]);
  expect(readEmbeddings({ embeddings: [[1], [2]] }, 2)).toEqual([[1], [2]]);
});

test.for([null, { error: "no" }, { embeddings: [[1]] }, { embeddings: [[1], [1, 2]] }, { embeddings: [[], []] }])(
  "%j is refused",
  (json) => expect(() => readEmbeddings(json, 2)).toThrow("embeddings"),
);

test("a long text is sent as a few pieces that fit, from its start to its end", async () => {
  let sent = [];
  const embed = async (texts) => {
    sent = texts;
    return texts.map(() => [3, 4]);
  };
  expect(await similarityOf(embed, `问${"字".repeat(50_000)}题`, "short")).toBe(1);
  expect(sent.map(({ length }) => length)).toEqual([220, 220, 220, 220, 5]);
  expect([sent[0][0], sent[3].at(-1)]).toEqual(["问", "题"]);
});
