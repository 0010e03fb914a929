// Loaded with --import, it SIGKILLs the process just before its nth change to a file.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let left = Number(process.env.KILL_AT_WRITE);
for (const name of ["writeSync", "writeFileSync", "copyFileSync", "renameSync", "chmodSync", "rmSync"]) {
  const change = fs[name];
  fs[name] = (...args) => {
    if (left-- === 0) process.kill(process.pid, "SIGKILL");
    return change(...args);
  };
}
syncBuiltinESMExports();
