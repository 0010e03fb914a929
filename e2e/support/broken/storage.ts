import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { garble, overwrite, sql } from "../../../test/support/sqlite-damage.ts";

const MODULES = join(import.meta.dirname, "../../node_modules");
const AGENT = "agents/main/agent/openclaw-agent.sqlite";
const STATE = "state/openclaw.sqlite";
const GARBLE_SEARCH = "UPDATE memory_index_chunks_fts_data SET block = x'ffffffffffffffff' WHERE id > 10";

const inState = (install, path) => join(install.home, ".openclaw", path);

/** Damage that no heal takes back by itself, so the sound file is kept for afterwards. */
function ruining(path, ruin) {
  return (install) => {
    const file = inState(install, path);
    sql(file, "PRAGMA wal_checkpoint(TRUNCATE)");
    const sound = join(install.home, "sound.sqlite");
    copyFileSync(file, sound);
    ruin(file);
    return () => {
      for (const suffix of ["-wal", "-shm"]) rmSync(file + suffix, { force: true });
      renameSync(sound, file);
    };
  };
}

/** Puts a command first on the PATH, in a prefix of its own. */
function withPrefix(fill) {
  return (install) => {
    const prefix = mkdtempSync(join(install.home, "prefix-"));
    const { PATH } = install.env;
    mkdirSync(join(prefix, "bin"));
    install.env.PATH = fill(prefix, PATH);
    return () => {
      install.env.PATH = PATH;
      rmSync(prefix, { recursive: true });
    };
  };
}

/** The copy is made of hard links where it can be, so its files may be removed or replaced, and never written to. */
function inCopyOfPackage(damage) {
  return withPrefix((prefix, PATH) => {
    const root = join(prefix, "lib/node_modules/openclaw");
    mkdirSync(join(prefix, "lib/node_modules"), { recursive: true });
    try {
      execFileSync("cp", ["-al", join(MODULES, "openclaw"), root], { stdio: "ignore" });
    } catch {
      rmSync(root, { recursive: true, force: true });
      execFileSync("cp", ["-a", join(MODULES, "openclaw"), root]);
    }
    symlinkSync(MODULES, join(prefix, "node_modules"));
    symlinkSync(join(root, "openclaw.mjs"), join(prefix, "bin/openclaw"));
    damage(root);
    return join(prefix, "bin") + delimiter + PATH;
  });
}

const fault = (name, kind, outcome, cause, running = false) => ({ name, case: kind, outcome, running, cause });
const closing = (path, mode) => (install) => chmodSync(inState(install, path), mode);

export const FAULTS = [
  fault("a garbled memory index", "memory-index-damaged", "repaired", (install) =>
    sql(inState(install, AGENT), GARBLE_SEARCH),
  ),
  fault("a bad page in the memory index", "memory-index-damaged", "repaired", (install) =>
    garble(inState(install, AGENT), "memory_index_chunks_fts_data"),
  ),
  fault("a bad page in an index of the transcripts", "database-corrupt", "repaired", (install) =>
    garble(inState(install, AGENT), "sqlite_autoindex_transcript_events_1"),
  ),
  fault("a corrupt store of integrity checks", "database-corrupt", "repaired", (install) =>
    writeFileSync(inState(install, "state/openclaw-quarantine.sqlite"), "garbage".repeat(1000)),
  ),
  fault(
    "a corrupt agent database",
    "database-corrupt",
    "review",
    ruining(AGENT, (file) => garble(file, "transcript_events")),
  ),
  fault(
    "a corrupt state database",
    "database-corrupt",
    "review",
    ruining(STATE, (file) => overwrite(file, 0, 4096)),
  ),
  fault("an unreadable config", "permission-denied", "repaired", closing("openclaw.json", 0o000)),
  fault("a read-only state folder", "permission-denied", "repaired", closing("state", 0o500)),
  fault("a read-only agent database", "permission-denied", "repaired", closing(AGENT, 0o400)),
  fault("a rotated log of 600 MB", "logs-large", "repaired", (install) => {
    const archive = join(install.home, "openclaw.1.log");
    appendFileSync(archive, "");
    truncateSync(archive, 600 * 1024 * 1024);
    return () => rmSync(archive, { force: true });
  }),
  fault(
    "a file missing from the install",
    "install-damaged",
    "diagnosed",
    inCopyOfPackage((root) => rmSync(join(root, "dist/entry.js"))),
  ),
  fault(
    "only an old Node on the PATH",
    "node-unsupported",
    "diagnosed",
    withPrefix((prefix) => {
      writeFileSync(join(prefix, "bin/node"), "#!/bin/sh\necho v20.11.0\n", { mode: 0o755 });
      return join(prefix, "bin") + delimiter + join(MODULES, ".bin");
    }),
  ),
  fault(
    "a garbled memory index",
    "memory-index-damaged",
    "repaired",
    (install) => sql(inState(install, AGENT), GARBLE_SEARCH),
    true,
  ),
];
