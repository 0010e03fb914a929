// Loaded into `serve`: reports what it still holds. Counting objects collects garbage, and finds unreferenced timers too.
import { existsSync, readdirSync } from "node:fs";
import { Socket } from "node:net";
import { queryObjects } from "node:v8";

const Timeout = setTimeout(() => {}).constructor;

process.on("message", () => {
  const [sockets, timers] = [Socket, Timeout].map((kind) => queryObjects(kind));
  const { heapUsed, external, rss } = process.memoryUsage();
  const descriptors = existsSync("/dev/fd") ? readdirSync("/dev/fd").length : 0;
  process.send({ heap: heapUsed + external, rss, sockets, timers, descriptors });
});
process.on("disconnect", () => process.exit());
