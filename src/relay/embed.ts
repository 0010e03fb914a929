import type { ModelChoice } from "../config/models.ts";
import { embeddingsRequest, readEmbeddings } from "../output/confidence/embeddings.ts";
import { parseJson } from "../protocols/json.ts";
import type { Place } from "./fallbacks/places.ts";
import type { Send } from "./upstream.ts";

/** A local server may have to load the model first. */
const PATIENCE_MS = 30_000;

export async function embed(
  send: Send,
  choice: ModelChoice,
  { model, baseUrl, headers }: Place,
  texts: string[],
): Promise<number[][]> {
  const { path, body } = embeddingsRequest({ ...choice, model }, baseUrl, texts);
  const { origin, hostname: host, search } = baseUrl;
  const request = {
    origin,
    host,
    path: path + search,
    method: "POST",
    headers,
    body: Buffer.from(JSON.stringify(body)),
  };
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const chunks: Buffer[] = [];
  const call = send(request, {
    onSent() {},
    onHeaders: (status) => status >= 300 && reject(new Error(`the embeddings endpoint answered HTTP ${status}`)),
    onData: (chunk) => chunks.push(chunk),
    onEnd: resolve,
    onError: () => reject(new Error("the embeddings endpoint could not be reached")),
  });
  const timer = setTimeout(reject, PATIENCE_MS, new Error("the embeddings endpoint did not answer"));
  await promise.finally(() => {
    clearTimeout(timer);
    call.abort();
  });
  return readEmbeddings(parseJson(Buffer.concat(chunks).toString()), texts.length);
}
