import { lookup } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type GivenToken, givenToken, type Keyring, openKeyring, TOKEN_VARIABLE } from "../access/keyring.ts";
import { RIGHTS } from "../access/roles.ts";
import { isLoopback } from "../config/addresses.ts";
import { LOOPBACK } from "../config/routes.ts";
import { UsageError } from "../config/usage-error.ts";
import type { RunningRelay } from "../relay/server.ts";
import { startedByOpenClaw } from "../review/decider.ts";

const LISTEN_AGAIN_MS = 5000;

interface Asked {
  home: string;
  /** From `--host`. */
  flag: string | undefined;
  /** From `relay.host`. */
  setting: string;
  managed: boolean | undefined;
  warn(message: string): void;
}

/** Who may come in, and where. Every turn depends on a managed relay, so that one starts whatever is wrong here. */
export function planAccess({ home, flag, setting, managed, warn }: Asked): { keyring: Keyring; host: string } {
  function object(problem: string, instead: string): void {
    if (!managed) throw new UsageError(problem);
    warn(`${problem} ${instead}`);
  }

  let given: GivenToken | undefined;
  const secret = process.env[TOKEN_VARIABLE]?.trim();
  // A look-up may run a command that the agent wrote.
  delete process.env[TOKEN_VARIABLE];
  if (secret) {
    const isExposed = startedByOpenClaw();
    try {
      given = givenToken(secret, isExposed ? [...RIGHTS.read, ...RIGHTS.relay] : RIGHTS.decide);
      if (isExposed) warn(`OpenClaw started this relay, so its agent can read ${TOKEN_VARIABLE}. It may not decide.`);
    } catch (error) {
      object((error as Error).message, "\nIt is ignored.");
    }
  }
  const keyring = openKeyring(home, warn, given);

  const host = flag ?? setting;
  if (host === "localhost") return { keyring, host: LOOPBACK };
  if (isLoopback(host) || host === "::1") return { keyring, host };
  if (host !== setting && startedByOpenClaw()) {
    object(
      "OpenClaw started this command, so it takes no --host. The owner can set relay.host.",
      "Staying on loopback.",
    );
  } else if (keyring.isEmpty()) {
    object(
      `Listening on ${host} needs a token. Make one with \`clawmend token add NAME --role relay\` or \`clawmend page\`, or set ${TOKEN_VARIABLE}.`,
      "Staying on loopback.",
    );
  } else {
    return { keyring, host };
  }
  return { keyring, host: LOOPBACK };
}

/** For one specific address beside 127.0.0.1. A VPN's may come up after us, so a managed relay keeps trying. */
export async function listenBeside(
  relay: RunningRelay,
  host: string,
  { managed, warn, signal }: Pick<Asked, "managed" | "warn"> & { signal: AbortSignal },
): Promise<void> {
  for (let tries = 1; !signal.aborted; tries++) {
    try {
      const { address } = await lookup(host);
      if (address !== LOOPBACK && !signal.aborted) await relay.listenAlso(address);
      return;
    } catch (error) {
      const problem = `Cannot listen on ${host}, port ${relay.port} (${(error as NodeJS.ErrnoException).code}).`;
      if (!managed) throw new UsageError(`${problem} Name an address of this machine, or 0.0.0.0 for all.`);
      if (tries === 1) warn(`${problem} Serving loopback, and trying again.`);
      await sleep(LISTEN_AGAIN_MS, undefined, { ref: false });
    }
  }
}
