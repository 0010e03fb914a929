// Streams a prepared reply. The request's `x-shape` header names the protocol, the number of events and their pace.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WIRES } from "../../src/drill/wire/wires.ts";
import { replyFrames } from "./workload.ts";

const prepared = new Map();

const server = createServer((request, response) => {
  const shape = request.headers["x-shape"];
  const [protocol, events, pace] = shape.split(" ");
  if (!prepared.has(shape)) prepared.set(shape, replyFrames(protocol, Number(events)));
  const frames = prepared.get(shape);
  request.resume().on("end", async () => {
    response.writeHead(200, { "content-type": WIRES[protocol].contentType });
    for (const frame of pace === "one-chunk" ? [Buffer.concat(frames)] : frames) {
      response.write(frame);
      if (pace === "paced") await sleep(1);
    }
    response.end();
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
