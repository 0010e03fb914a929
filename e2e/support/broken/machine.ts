// Faults that take a filesystem or a user of their own. `isPossible` says whether this process may make them.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, rmSync } from "node:fs";
import { join } from "node:path";

const PRIVATE_MOUNTS = ["--map-root-user", "--mount"];
const USER = 4242;
/** It holds the mount until its input ends. */
const FILL_DISK = `set -e
  cd "$1"
  mount -t tmpfs -o size=256m,mode=700 tmpfs "$1"
  cp -a --no-preserve=xattr ./. "$1" 2>/dev/null
  mkdir -p "$1/logs"
  yes "an old line" >"$1/logs/gateway.log" 2>/dev/null || echo full
  read -r _`;

/** Moves the state folder to a small disk, in a mount namespace, and back as the heal has left it. */
async function fillDisk(install) {
  const { configFile } = install;
  const stateDir = join(install.home, ".openclaw");
  const holder = spawn("unshare", [...PRIVATE_MOUNTS, "sh", "-c", FILL_DISK, "sh", stateDir]);
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error(`No small disk: ${holder.stderr.read()}`);
  const inside = (path) => `/proc/${holder.pid}/root${path}`;
  install.wrapper.push("nsenter", "--target", String(holder.pid), "--user", "--mount", "--preserve-credentials");
  install.configFile = inside(configFile);
  return () => {
    install.wrapper.length = 0;
    install.configFile = configFile;
    rmSync(inside(join(stateDir, "logs/gateway.log")), { force: true });
    execFileSync("cp", ["-a", `${inside(stateDir)}/.`, stateDir]);
    holder.stdin.end();
  };
}

/** As after one `sudo openclaw`: the install is a user's, who runs the commands, and its database is root's. */
function giveDatabaseToRoot(install) {
  const giveAllTo = (uid) => execFileSync("chown", ["-hR", `${uid}:${uid}`, install.home]);
  giveAllTo(USER);
  chownSync(join(install.home, ".openclaw/agents/main/agent/openclaw-agent.sqlite"), 0, 0);
  install.wrapper.push(...AS_USER);
  return () => {
    install.wrapper.length = 0;
    giveAllTo(0);
  };
}

const AS_USER = ["setpriv", `--reuid=${USER}`, `--regid=${USER}`, "--clear-groups"];
const succeeds = (command, ...args) => spawnSync(command, args).status === 0;

export const FAULTS = [
  {
    name: "a disk that a log has filled",
    case: "disk-full",
    outcome: "repaired",
    running: false,
    isPossible: succeeds("unshare", ...PRIVATE_MOUNTS, "true"),
    cause: fillDisk,
  },
  {
    name: "a database that root owns",
    case: "permission-foreign-owner",
    outcome: "diagnosed",
    advice: /sudo chown -hR 4242 \S+\/openclaw-agent\.sqlite$/,
    running: false,
    isPossible: succeeds(...AS_USER, process.execPath, "--check", join(import.meta.dirname, "../kill-at-write.mjs")),
    cause: giveDatabaseToRoot,
  },
];
