import { z } from "zod";
import type { ModelChoice } from "../../config/models.ts";

const OLLAMA_PORT = "11434";

const vector = z.array(z.number()).min(1);
const reply = z.union([
  z.object({ embeddings: z.array(vector) }).transform(({ embeddings }) => embeddings),
  z
    .object({ data: z.array(z.object({ embedding: vector, index: z.number().nullish() })) })
    .transform(({ data }) => data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map((one) => one.embedding)),
]);

/** `path` is the whole path on the host of `baseUrl`, without its query. The texts must already fit the model. */
export function embeddingsRequest(
  { model, api }: ModelChoice,
  baseUrl: URL,
  texts: string[],
): { path: string; body: object } {
  const base = baseUrl.pathname.replace(/\/+$/, "").replace(/\/embed(?:dings)?$/, "");
  const isOllama = api ? api === "ollama" : baseUrl.port === OLLAMA_PORT && !base.endsWith("/v1");
  return isOllama
    ? { path: `${base.replace(/\/(?:v1|api)$/, "")}/api/embed`, body: { model, input: texts, truncate: true } }
    : { path: `${base}/embeddings`, body: { model, input: texts, encoding_format: "float" } };
}

/** One vector for each text, in the order of the texts. Throws on anything else. */
export function readEmbeddings(json: unknown, count: number): number[][] {
  const vectors = reply.safeParse(json).data;
  if (!vectors) throw new Error("the reply holds no embeddings");
  if (vectors.length !== count) throw new Error(`the reply holds ${vectors.length} embeddings for ${count} texts`);
  if (vectors.some(({ length }) => length !== vectors[0]?.length)) throw new Error("the embeddings differ in length");
  return vectors;
}
