import type { DatabaseSync } from "node:sqlite";
import { attempt } from "../../../openclaw/attempt.ts";

export interface SchemaEntry {
  type: "table" | "index" | "trigger" | "view";
  name: string;
  tbl_name: string;
  rootpage: number;
  sql: string | null;
}

/** What a database says that it is. */
export interface Identity {
  role: string;
  agentId: string | null;
  version: number;
  /** Of the OpenClaw that wrote it. */
  appVersion: string | null;
}

/** Tables that OpenClaw fills again by itself once they are empty. */
export interface Derived {
  tables: RegExp;
  afterwards?: string;
}

/** The layout is private, so a table is only ever emptied in a version where that has been tried. */
const DERIVED_BY_AGENT_VERSION: Record<number, Derived[]> = {
  23: [
    // What `openclaw memory reset` empties, but for the embeddings, which cost money.
    {
      tables: /^memory_index_(?:chunk|paths_fts|sources$|meta$|state$)/,
      afterwards: "INSERT INTO memory_index_state (id, revision) VALUES (1, unixepoch())",
    },
    { tables: /^memory_embedding_cache$/ },
    { tables: /^session_transcript_fts/, afterwards: "UPDATE session_transcript_index_state SET needs_rebuild = 1" },
  ],
};

export function derivedOf(identity: Identity | undefined): Derived[] {
  return (identity?.role === "agent" && DERIVED_BY_AGENT_VERSION[identity.version]) || [];
}

export function identityOf(database: DatabaseSync): Identity | undefined {
  const query = `SELECT role, agent_id AS agentId, schema_version AS version, app_version AS appVersion
    FROM schema_meta NOT INDEXED WHERE meta_key = 'primary'`;
  return attempt(() => database.prepare(query).get() as Identity | undefined);
}

export function schemaOf(database: DatabaseSync, name = "main"): SchemaEntry[] {
  return database.prepare(`SELECT * FROM ${name}.sqlite_schema ORDER BY rowid`).all() as unknown as SchemaEntry[];
}

export function isVirtual({ sql }: SchemaEntry): boolean {
  return /^CREATE VIRTUAL TABLE/i.test(sql ?? "");
}
