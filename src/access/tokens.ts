import { hash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ensureHome } from "../config/home.ts";
import { UsageError } from "../config/usage-error.ts";
import { tryLock } from "../system/file-lock.ts";
import { writeWhole } from "../system/write-whole.ts";
import { ROLES, type Role, TOKENS_FILE } from "./roles.ts";

const PREFIX = "clawmend_";
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.@-]{0,63}$/u;
/** Of the sign-in links that were opened, and again of those that never were. */
const LINKS_KEPT = 20;
const LOCK_WAIT_MS = 5000;

const tokenSchema = z.object({
  name: z.string(),
  role: z.enum(ROLES),
  /** A token is 256 random bits, so a slow hash would add nothing. */
  sha256: z.string().regex(/^[\da-f]{64}$/),
  createdAt: z.number(),
  usedAt: z.number().optional(),
  /** Made for a sign-in link. These share a name, and the stalest make room for new ones. */
  isLink: z.boolean().optional(),
});
const fileSchema = z.object({ version: z.literal(1), tokens: z.array(tokenSchema) });

export type StoredToken = z.output<typeof tokenSchema>;

/** Tokens are a file, not a table, so that they work while the database is down. */
export function tokensPath(home: string): string {
  return join(home, TOKENS_FILE);
}

export function hashOf(secret: string): Buffer {
  return hash("sha256", secret, "buffer");
}

export function readTokens(home: string): StoredToken[] {
  const file = tokensPath(home);
  try {
    return fileSchema.parse(JSON.parse(readFileSync(file, "utf8"))).tokens;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return [];
    throw new UsageError(
      `${file} cannot be read (${code ?? "damaged"}), so none of its tokens works. Delete it, and make new ones.`,
    );
  }
}

/** Returns the secret, which is stored nowhere. */
export function addToken(home: string, { name, role }: { name: string; role: Role }): string {
  if (!NAME.test(name)) {
    throw new UsageError(
      "A token's name is up to 64 letters, digits, spaces and _.@-, and begins with a letter or digit.",
    );
  }
  const { secret, token } = mint(name, role);
  change(home, (tokens) => {
    if (!tokens.some((other) => other.name === name && !other.isLink)) return [...tokens, token];
    throw new UsageError(`A token is named ${name} already. Choose another name, or remove that one first.`);
  });
  return secret;
}

/** Links that nobody opens never push out one that is in use. */
export function addLinkToken(home: string, name: string): string {
  const { secret, token } = mint(name, "decide");
  change(home, (tokens) => {
    const all = [...tokens, { ...token, isLink: true }];
    const links = all.filter(({ isLink }) => isLink);
    const unopened = links.filter(({ usedAt }) => usedAt === undefined);
    const opened = links
      .filter(({ usedAt }) => usedAt !== undefined)
      .sort((a, b) => Number(a.usedAt) - Number(b.usedAt));
    const stale = [unopened, opened].flatMap((oldestFirst) => oldestFirst.slice(0, -LINKS_KEPT));
    return all.filter((one) => !stale.includes(one));
  });
  return secret;
}

/** Returns how many had that name. */
export function removeTokens(home: string, name: string): number {
  let removed = 0;
  change(home, (tokens) => {
    const kept = tokens.filter((token) => token.name !== name);
    removed = tokens.length - kept.length;
    return kept;
  });
  return removed;
}

/** Never waits, since turns share the thread. */
export function markUsed(home: string, sha256: string): void {
  change(home, (tokens) => tokens.map((one) => (one.sha256 === sha256 ? { ...one, usedAt: Date.now() } : one)), 0);
}

function mint(name: string, role: Role): { secret: string; token: StoredToken } {
  const secret = PREFIX + randomBytes(32).toString("hex");
  return { secret, token: { name, role, sha256: hashOf(secret).toString("hex"), createdAt: Date.now() } };
}

/** Under a lock, or another writer could bring back a token that has just been removed. */
function change(home: string, edit: (tokens: StoredToken[]) => StoredToken[], waitMs = LOCK_WAIT_MS): void {
  ensureHome(home);
  const file = tokensPath(home);
  using lock = tryLock(`${file}.lock`, waitMs);
  if (!lock) throw new Error("Another command is changing the tokens. Nothing was changed; try again.");
  const text = `${JSON.stringify({ version: 1, tokens: edit(readTokens(home)) }, null, 2)}\n`;
  writeWhole(file, text, { mode: 0o600 });
}
