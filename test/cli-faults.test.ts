import { execa } from "execa";
import { describe, expect } from "vitest";
import { MAIN } from "./support/cli.ts";
import { it } from "./support/run.ts";

/** No file may grow, as on a full disk. */
function withNoRoom(home, ...args) {
  const script = 'trap "" XFSZ; ulimit -f 0; exec "$@"';
  const options = { env: { HOME: home, CLAWMEND_HOME: home }, extendEnv: false, reject: false };
  return execa("/bin/sh", ["-c", script, "sh", process.execPath, MAIN, ...args], options);
}

describe.concurrent.skipIf(process.platform === "win32")("the command line", () => {
  it("shows the journal on a full disk", async ({ place }) => {
    await place.run("exit 1");
    expect(await withNoRoom(place.home, "log")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("unknown"),
    });
  });

  it("says that nothing was changed if a store opens but takes no write", async ({ place }) => {
    await place.run("exit 1");
    // While another connection is open, its files are there and opening writes nothing.
    const { exitCode, stderr } = await place.inLedger(() => withNoRoom(place.home, "review", "approve", "1"));
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining("nothing was changed") });
  });

  it("is silent when its reader has gone", async ({ place }) => {
    const child = place.cli(["run", "--help"]);
    child.stdout.destroy();
    expect(await child).toMatchObject({ exitCode: 0, stderr: "" });
  });
});
