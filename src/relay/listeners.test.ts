import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { send } from "../../test/support/send.ts";
import { createListeners } from "./listeners.ts";

test("a drain waits for a request in flight, and not for a connection that never asked", async () => {
  const { promise: asked, resolve } = Promise.withResolvers();
  const listeners = createListeners((_, response) => resolve(response));
  const port = await listeners.add(0, "127.0.0.1");
  const unused = connect(port, "127.0.0.1");
  await once(unused, "connect");
  const answer = send(`http://127.0.0.1:${port}`);
  const response = await asked;
  const closed = listeners.close(3_600_000);
  await once(unused, "close");
  response.end("late");
  await closed;
  expect((await answer).text).toBe("late");
});
