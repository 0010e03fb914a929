// No imports: the command line's declarations and the plugin load this.

export const ROLES = ["decide", "read", "relay"] as const;

export type Role = (typeof ROLES)[number];

/** What each role may do. */
export const RIGHTS: Record<Role, readonly Role[]> = { decide: ROLES, read: ["read"], relay: ["relay"] };

/** Unlike any other file's name, so that the plugin knows it in any folder. */
export const TOKENS_FILE = "clawmend-tokens.json";

/**
 * The start of a key that the agent may not set, as a pattern. A rule can declare any write a read, and a limit can let
 * any delete through, which is as good as an approval. The others say who reaches the page, and who is told.
 */
export const OWNER_SETTING = String.raw`(?:effects|file_operations|web|notifications|relay\.host|relay(?![.\w]))`;
