// Sends a prepared reply, which the request's `x-shape` header describes.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WIRES } from "../../src/drill/wire/wires.ts";
import { replyWrites } from "./workload.ts";

let prepared = {};

const server = createServer((request, response) => {
  const described = request.headers["x-shape"];
  const shape = JSON.parse(described);
  if (prepared.described !== described) prepared = { described, writes: replyWrites(shape) };
  const { writes } = prepared;
  request.resume().on("end", async () => {
    const contentType = shape.pace === "document" ? "application/json" : WIRES[shape.protocol].contentType;
    response.writeHead(200, { "content-type": contentType });
    for (const bytes of writes) {
      response.write(bytes);
      if (shape.pace === "paced") await sleep(1);
    }
    response.end();
  });
});
server.keepAliveTimeout = 120_000;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
