import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { examine } from "../../src/healer/patient.ts";
import { STORAGE_HANDLERS } from "../../src/healer/storage/handlers.ts";
import { sql } from "./sqlite-damage.ts";

/** The shape of OpenClaw 2026.9.6's agent database, cut down. */
const AGENT = `
  CREATE TABLE sessions (id TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE transcript_events (session_id TEXT REFERENCES sessions, seq INTEGER, event_json TEXT, PRIMARY KEY (session_id, seq));
  CREATE INDEX by_seq ON transcript_events (seq);
  CREATE TABLE inputs (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT, size AS (length(text)));
  CREATE TABLE memory_index_state (id INTEGER PRIMARY KEY, revision INTEGER);
  CREATE TABLE memory_embedding_cache (hash TEXT);
  CREATE TABLE memory_index_chunks (chunk_rowid INTEGER PRIMARY KEY, text TEXT, path TEXT);
  CREATE VIRTUAL TABLE memory_index_chunks_fts USING fts5(text, path UNINDEXED);
  CREATE TRIGGER memory_index_chunks_fts_after_insert AFTER INSERT ON memory_index_chunks BEGIN
    INSERT INTO memory_index_chunks_fts (rowid, text, path) VALUES (NEW.chunk_rowid, NEW.text, NEW.path); END;
  INSERT INTO sessions VALUES ('s');
  INSERT INTO transcript_events (rowid, session_id, seq, event_json) VALUES (5, 's', 1, 'ping'), (9, 's', 2, 'pong');
  INSERT INTO inputs (id, text) VALUES (3, 'a'), (40, 'b'); DELETE FROM inputs WHERE id = 40;
  INSERT INTO memory_index_state VALUES (1, 7);
  INSERT INTO memory_embedding_cache VALUES ('h');
  INSERT INTO memory_index_chunks VALUES (1, 'the code word is tangerine', 'a.md'), (2, 'other', 'b.md');`;
const STATE = `
  CREATE TABLE cron_jobs (id TEXT); INSERT INTO cron_jobs VALUES ('job');
  CREATE TABLE backup_runs (archive_path TEXT, status TEXT);
  CREATE TABLE state_leases (id TEXT); INSERT INTO state_leases VALUES ('lease');
  CREATE TABLE delivery_queue_entries (id TEXT); INSERT INTO delivery_queue_entries VALUES ('message');`;

export function write(file, content, mode = 0o600) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

export function createDatabase(file, agentId) {
  write(file, "");
  const [role, version, id] = agentId ? ["agent", 23, `'${agentId}'`] : ["global", 18, "NULL"];
  sql(
    file,
    `BEGIN; PRAGMA user_version = ${version};
    CREATE TABLE schema_meta (meta_key TEXT PRIMARY KEY, role, schema_version, agent_id, app_version);
    INSERT INTO schema_meta VALUES ('primary', '${role}', ${version}, ${id}, '2026.9.6');
    ${agentId ? AGENT : STATE} COMMIT; PRAGMA journal_mode = WAL`,
  );
  return file;
}

/** Every path under a folder with its mode, time and content. */
export function picture(folder) {
  return [".", ...readdirSync(folder, { recursive: true }).sort()].map((name) => {
    const stats = lstatSync(join(folder, name));
    return [name, stats.mode, stats.mtimeMs, stats.isFile() && readFileSync(join(folder, name), "base64")];
  });
}

/** A made-up install. Its profile is its own, so that no real log in /tmp/openclaw counts as its. */
export function createPatient(parent = tmpdir()) {
  const userHome = realpathSync(mkdtempSync(join(parent, "clawmend-storage-")));
  const stateDir = join(userHome, ".openclaw");
  const configFile = write(join(stateDir, "openclaw.json"), "{}");
  const ward = {
    home: join(userHome, ".clawmend"),
    install: { profile: `test${process.pid}`, userHome, stateDir, configFile },
    settings: { snapshots_mb: 100, logs_mb: 1 },
    env: { HOME: userHome, PATH: "", TMPDIR: userHome },
  };
  const kept = [];
  const keep = {
    mode: (file) => kept.push(file),
    database: async (file) => kept.push(file),
    archive: async (file) => kept.push(file),
    setAside: (file) => renameSync(file, `${file}.aside`),
  };
  const act = (action) => STORAGE_HANDLERS[action.do](action, examine(ward), keep);
  return {
    ...ward,
    userHome,
    stateDir,
    configFile,
    kept,
    state: createDatabase(join(stateDir, "state/openclaw.sqlite")),
    agent: createDatabase(join(stateDir, "agents/main/agent/openclaw-agent.sqlite"), "main"),
    now: () => examine(ward),
    configure: (config) => write(configFile, JSON.stringify(config)),
    act,
    async apply({ actions }) {
      for (const action of actions) await act(action);
    },
  };
}
