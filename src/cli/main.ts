#!/usr/bin/env node
// Nothing is imported before this check, so that an old Node reaches it.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 24 || (major === 24 && minor < 16)) {
  console.error(`clawmend needs Node 24.16 or newer, and this is ${process.version}. Get it from nodejs.org.`);
  process.exit(1);
}

(await import("node:module")).enableCompileCache();
const { runProgram } = await import("./program.ts");
await runProgram(process.argv);
