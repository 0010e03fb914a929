import { execa } from "execa";
import type { CallResult } from "../../effects/write.ts";
import { identify, type ProcessId } from "../../system/processes.ts";

/** It waits for its request, so that the ledger can know the process first. */
const SCRIPT = `
require("node:stream/consumers").json(process.stdin).then(({ url, headers, body }) => {
  const request = require("node:http").request(url, { method: "POST", headers, agent: false });
  request.on("response", (response) => response.pipe(process.stdout)).end(body);
});`;

export interface Request {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** A real process that makes one POST and prints the answer, as curl would. */
export interface Sender extends AsyncDisposable {
  process: ProcessId;
  send(request: Request): Promise<CallResult>;
  kill(): void;
}

export function startSender(signal: AbortSignal): Sender {
  const options = { extendEnv: false, reject: false, cancelSignal: signal } as const;
  const child = execa(process.execPath, ["-e", SCRIPT], options);
  const kill = (): void => void child.kill("SIGKILL");
  return {
    process: identify(child.pid ?? 0),
    async send(request) {
      child.stdin.end(JSON.stringify(request));
      const { exitCode, isTerminated, stdout: output } = await child;
      return { ending: isTerminated ? "cut" : exitCode === 0 ? "succeeded" : "failed", exitCode, output };
    },
    kill,
    async [Symbol.asyncDispose]() {
      kill();
      await child;
    },
  };
}
