import { parentPort, workerData } from "node:worker_threads";
import { inspect } from "./inspect.ts";
import { readDatabase } from "./read.ts";

parentPort?.postMessage(await readDatabase(workerData, inspect));
