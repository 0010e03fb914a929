import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/** Unlike `fetch`, it sends any header and any path as it is given. */
export async function send(url, options = {}, body = undefined) {
  const [response] = await once(request(url, options).end(body), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}
