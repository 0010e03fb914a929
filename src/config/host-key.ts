import { createCipheriv, createDecipheriv, hash, randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../system/write-whole.ts";
import { ensureHome } from "./home.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** What one home knows and the database does not. A host's name is no identity: a laptop's changes with its network. */
export interface HostKey {
  hostId: string;
  /** For what has to be kept whole although it may hold a secret. */
  seal(text: string): string;
  /** Throws if another home sealed it. */
  unseal(sealed: string): string;
}

export function loadHostKey(home: string): HostKey {
  const file = join(home, "host.key");
  if (!existsSync(file)) createKeyFile(home, file);
  const key = hash("sha256", readFileSync(file), "buffer");
  return {
    hostId: hash("sha256", key).slice(0, 12),
    seal(text) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, key, nonce);
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString("base64");
    },
    unseal(sealed) {
      const bytes = Buffer.from(sealed, "base64");
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    },
  };
}

/** A link appears whole or not at all, and the first of several processes wins. */
function createKeyFile(home: string, file: string): void {
  ensureHome(home);
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  try {
    writeWhole(draft, randomBytes(32), { mode: 0o600 });
    linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
