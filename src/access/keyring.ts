import { timingSafeEqual } from "node:crypto";
import { followFile } from "../config/follow-file.ts";
import { UsageError } from "../config/usage-error.ts";
import { HOUR_MS } from "../system/time.ts";
import { RIGHTS, type Role } from "./roles.ts";
import { hashOf, markUsed, readTokens, type StoredToken, tokensPath } from "./tokens.ts";

export const TOKEN_VARIABLE = "CLAWMEND_TOKEN";
const LEAST_LENGTH = 24;
const MARK_EVERY_MS = HOUR_MS;

export interface Holder {
  name: string;
  rights: readonly Role[];
}

export interface GivenToken extends Holder {
  hash: Buffer;
}

export interface Keyring {
  /** Looks at the file each time, so a removed token is refused at once. */
  holderOf(secret: string | undefined): Holder | undefined;
  isEmpty(): boolean;
}

export function givenToken(secret: string, rights: readonly Role[]): GivenToken {
  if (secret.length < LEAST_LENGTH || !/^[!-~]+$/.test(secret)) {
    throw new UsageError(
      `${TOKEN_VARIABLE} needs at least ${LEAST_LENGTH} ASCII characters and no spaces. Make one with: openssl rand -hex 32`,
    );
  }
  return { name: TOKEN_VARIABLE, rights, hash: hashOf(secret) };
}

export function openKeyring(home: string, warn: (message: string) => void, given?: GivenToken): Keyring {
  function load(): (GivenToken & { stored?: StoredToken })[] {
    const keys = given ? [given] : [];
    try {
      for (const stored of readTokens(home)) {
        const key = { name: stored.name, rights: RIGHTS[stored.role], hash: Buffer.from(stored.sha256, "hex"), stored };
        keys.push(key);
      }
    } catch (error) {
      // The last good list is not kept, since the damage may be an attempt to take a token out.
      warn((error as Error).message);
    }
    return keys;
  }
  const keys = followFile(tokensPath(home), load, [], warn);

  function noteUse(stored: StoredToken): void {
    if (Date.now() - (stored.usedAt ?? 0) < MARK_EVERY_MS) return;
    stored.usedAt = Date.now();
    try {
      markUsed(home, stored.sha256);
    } catch {
      // The home may be full or read-only, and the token is good all the same.
    }
  }

  return {
    holderOf(secret) {
      if (!secret) return undefined;
      const hash = hashOf(secret);
      const [key] = keys.now().filter((one) => timingSafeEqual(one.hash, hash));
      if (key?.stored) noteUse(key.stored);
      return key && { name: key.name, rights: key.rights };
    },
    isEmpty: () => keys.now().length === 0,
  };
}
