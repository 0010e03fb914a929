import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { attempt } from "../../openclaw/attempt.ts";
import { asObject, asString, parseJson } from "../../protocols/json.ts";
import { endTree } from "../../system/end-tree.ts";
import type { Agent } from "./agents.ts";

const MOST_OUTPUT = 1_000_000;
/** A process that got away may hold the pipes open for ever. */
const DRAIN_MS = 1000;

export interface Errand {
  prompt: string;
  images: Record<string, Buffer>;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** What the agent printed. It runs in a folder that holds only the images and its restrictions. Throws if it fails. */
export async function runAgent(agent: Agent, file: string, errand: Errand): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "clawmend-agent-"));
  try {
    for (const [name, content] of Object.entries({ ...agent.files, ...errand.images })) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content, { mode: 0o600 });
    }
    const args = [...agent.args];
    if (agent.servers) {
      const listed = parseJson(await run(file, agent.servers.list, folder, { ...errand, prompt: "" }));
      if (!Array.isArray(listed)) throw new Error("its MCP servers could not be listed, and so not turned off");
      args.push(...listed.map((server) => asString(asObject(server).name)).flatMap(agent.servers.off));
    }
    if (agent.imageFlag) args.push(...Object.keys(errand.images).map((name) => `${agent.imageFlag}=${name}`));
    return await run(file, args, folder, errand);
  } finally {
    attempt(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  }
}

async function run(file: string, args: string[], cwd: string, { prompt, env, signal }: Errand): Promise<string> {
  signal.throwIfAborted();
  const mark = `CLAWMEND_AGENT_${randomBytes(12).toString("hex")}`;
  const running = execa(file, args, {
    cwd,
    env: { ...env, PWD: cwd, [mark]: "1" },
    extendEnv: false,
    input: prompt,
    maxBuffer: MOST_OUTPUT,
    killDescendants: true,
    reject: false,
  });
  const child = running.nodeChildProcess;
  await Promise.race([running, once(child, "exit", { signal }).catch(() => {})]);
  const wasStopped = signal.aborted;
  await endTree(child, mark);
  running.kill("SIGKILL");
  await Promise.race([running, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio ?? []) stream?.destroy();
  const { exitCode, stdout, stderr, isMaxBuffer, code, signal: endedBy } = await running;
  if (wasStopped) throw signal.reason;
  if (isMaxBuffer) throw new Error("it printed too much");
  if (exitCode === 0) return stdout;
  const said = (stderr?.trim() || stdout?.trim() || "").split("\n").slice(-2).join("\n");
  throw new Error(`${exitCode === undefined ? (code ?? endedBy) : `exit ${exitCode}`}${said && `: ${said}`}`);
}
