import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { writeWhole } from "./write-whole.ts";

// A limit on a file's size cuts a write short as a disk that fills up does, and needs no mount.
test.skipIf(process.platform === "win32")(
  "a write that only partly fits leaves the file as it was, and names it",
  () => {
    const home = temporaryHome();
    const file = join(home, "a.json");
    writeFileSync(file, "old");
    const script = `import { writeWhole } from ${JSON.stringify(new URL("write-whole.ts", import.meta.url))};
    try { writeWhole(process.argv[1], "x".repeat(100_000)); } catch ({ code, message }) { console.log(code, message); }`;
    const limited = ['ulimit -f 8; exec "$@"', "sh", process.execPath, "--input-type=module", "-e", script, file];
    const { stdout } = spawnSync("sh", ["-c", ...limited], { encoding: "utf8" });
    expect(stdout).toBe(`EFBIG ${file} cannot be written (EFBIG: file too large, write). It is as it was.\n`);
    expect([readFileSync(file, "utf8"), readdirSync(home)]).toEqual(["old", ["a.json"]]);
  },
);

test.skipIf(process.platform === "win32")("a file that its owner may only read is replaced, and keeps its mode", () => {
  const file = join(temporaryHome(), "a.json");
  writeFileSync(file, "old", { mode: 0o400 });
  writeWhole(file, "新");
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["新", 0o400]);
});
