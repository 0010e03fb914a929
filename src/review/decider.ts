import { userInfo } from "node:os";
import { readProc } from "../system/proc.ts";
import { linuxProcess } from "../system/processes.ts";

/** OpenClaw sets the first for every command of the agent's. We set the second for a check, which the agent may have written. */
const AGENT_VARIABLES = ["OPENCLAW_SHELL", "CLAWMEND_OUTPUT"];
const GATEWAY_TITLE = "openclaw-gateway";
const SPAWN_BROKER = "/process/spawn-broker/worker.js";

/**
 * The name of the person who is deciding. Throws if the agent or the gateway started this process. It keeps an agent
 * from deciding through its tools, and is no sandbox: one that can write the owner's files can write the ledger.
 */
export function requireOwner(deed?: string): string {
  if (!startedByOpenClaw()) return userName();
  const inChat = deed ? "" : ", or answer a review item in chat: /clawmend approve N, /clawmend reject N";
  throw new Error(
    `Only the owner may ${deed ?? "decide this"}, and OpenClaw started this command. Nothing was changed.\n` +
      `The owner can run it in their own terminal${inChat}.`,
  );
}

export function startedByOpenClaw(): boolean {
  return AGENT_VARIABLES.some((name) => name in process.env) || ancestors().some(belongsToOpenClaw);
}

/** None where there is no /proc. */
function ancestors(): number[] {
  const pids: number[] = [];
  for (let pid = linuxProcess(process.pid)?.parent; pid && !pids.includes(pid); pid = linuxProcess(pid)?.parent) {
    pids.push(pid);
  }
  return pids;
}

function belongsToOpenClaw(pid: number): boolean {
  const [title, ...args] = readProc(`${pid}/cmdline`)?.split("\0") ?? [];
  const script = args.find((arg) => !arg.startsWith("-"));
  const variables = readProc(`${pid}/environ`)?.split("\0") ?? [];
  return (
    title === GATEWAY_TITLE ||
    script?.endsWith(SPAWN_BROKER) ||
    variables.some((variable) => AGENT_VARIABLES.some((name) => variable.startsWith(`${name}=`)))
  );
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return `uid ${process.getuid?.()}`;
  }
}
