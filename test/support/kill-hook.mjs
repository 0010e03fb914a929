// Loaded with --import into a real `clawmend run`, which it SIGKILLs at the point named by KILL_AT.
// Plain JavaScript, since stripping types would slow down each of a thousand starts.
import { ChildProcess } from "node:child_process";
import { writeSync } from "node:fs";
import { StatementSync } from "node:sqlite";

const { KILL_AT, KILL_GROUP, KILL_STATEMENT } = process.env;
// The harness makes this process the leader of a new group. The command and the check kill by this number too.
const target = KILL_GROUP ? -process.pid : process.pid;
process.env.KILL_TARGET = String(target);

function reach(point) {
  if (point === KILL_AT) process.kill(target, "SIGKILL");
}

/** What the process is doing, told from the state that its transaction writes. */
function purposeOf(sql, values) {
  if (sql.startsWith('insert into "operations"')) return "admit";
  if (!sql.startsWith('update "operations"') || values.includes("attempted")) return undefined;
  if (values.includes("reconciling")) return "claim";
  return hasClaimed ? "finding" : "settle";
}

let hasBegun = false;
let hasClaimed = false;
let purpose;
let statementsLeft;

for (const method of ["run", "all"]) {
  const execute = StatementSync.prototype[method];
  StatementSync.prototype[method] = function (...values) {
    const sql = this.sourceSQL;
    const isFirst = sql === "begin immediate" && !hasBegun;
    if (isFirst) reach("before admit");
    if (purpose && (sql === "commit" || statementsLeft-- === 0)) reach(`inside ${purpose}`);
    const result = execute.apply(this, values);
    if (isFirst) {
      hasBegun = true;
      // The rivals start now, while this process holds the lock, so that it wins the key and reaches its step.
      writeSync(1, "locked\n");
    }
    if (sql === "commit") {
      reach(`after ${purpose}`);
      hasClaimed ||= purpose === "claim";
      purpose = undefined;
    } else if (!purpose) {
      purpose = purposeOf(sql, values);
      statementsLeft = Number(KILL_STATEMENT);
    }
    return result;
  };
}

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const result = spawn.call(this, options);
  reach("after spawn");
  return result;
};
