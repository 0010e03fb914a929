// No imports: the command line's declarations and the plugin load this.

export const ROLES = ["decide", "read", "relay"] as const;

export type Role = (typeof ROLES)[number];

/** What each role may do. */
export const RIGHTS: Record<Role, readonly Role[]> = { decide: ROLES, read: ["read"], relay: ["relay"] };

/** Unlike any other file's name, so that the plugin knows it in any folder. */
export const TOKENS_FILE = "clawmend-tokens.json";
