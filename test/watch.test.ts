import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clawmend, temporaryHome } from "./support/cli.ts";

/** The programs are simulated, and note how they were called. */
function createUser(gateway) {
  const home = temporaryHome();
  const write = (path, text, mode = 0o600) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode });
  };
  write(".openclaw/openclaw.json", JSON.stringify({ gateway }));
  for (const name of ["systemctl", "openclaw"]) {
    write(`bin/${name}`, `#!/bin/sh\necho "${name} $*" >> "$HOME/calls"\necho "HOME=$HOME"\n`, 0o700);
  }
  const read = (path) => (existsSync(join(home, path)) ? readFileSync(join(home, path), "utf8") : "");
  const run = (...args) => clawmend(home, args, { PATH: join(home, "bin") });
  return { write, read, run, report: async (...args) => JSON.parse((await run(...args, "--json")).stdout) };
}

const UNIT = ".config/systemd/user/clawmend-watch.service";

test.runIf(process.platform === "linux")(
  "setup installs the services only when told to, and uninstall removes ours",
  async () => {
    const user = createUser({ mode: "local", port: 1 });
    expect((await user.run("setup")).stdout).toMatch(
      /watchdog will run[\s\S]*gateway install[\s\S]*Nothing was changed/,
    );
    await user.run("setup", "--yes", "--no-service", "--coding-agent", "qwen");
    expect([user.read(UNIT), user.read("config.yaml")]).toEqual(["", expect.stringContaining("coding_agent: qwen")]);
    expect(user.read("calls")).not.toMatch(/enable|install/);

    expect((await user.report("setup", "--yes")).services).toMatchObject([{ ok: true }, { ok: true }]);
    expect(user.read("calls")).toMatch(/openclaw gateway install\n[\s\S]*restart clawmend-watch/);
    expect((await user.run("status")).stdout).toContain("The service clawmend-watch is not running");
    await user.run("uninstall", "--yes");
    expect([user.read(UNIT), user.read("calls")]).toEqual([
      "",
      expect.stringContaining("disable --now clawmend-watch"),
    ]);
  },
);

test("one watch runs for an install, with a bad config.yaml and a broken store, until uninstall ends it", async () => {
  const user = createUser({ mode: "remote" });
  expect((await user.run("heal", "--test-trigger")).stdout).toContain("No `clawmend watch` is running");
  user.write("config.yaml", "healer: [");
  user.write("clawmend.sqlite", "not a database ".repeat(100));
  const watch = user.run("watch");
  onTestFinished(() => watch.kill("SIGKILL"));
  let said = "";
  watch.stdout.on("data", (chunk) => {
    said += chunk;
  });
  await expect.poll(() => said, { timeout: 20_000 }).toMatch(/problem: .*config.yaml[\s\S]*stopped: /);
  expect((await user.run("watch")).stderr).toContain("Another clawmend watch");

  user.write("config.yaml", "");
  expect((await user.report("status")).watch).toMatchObject({ running: true, pid: watch.pid });
  await user.run("uninstall", "--yes");
  expect((await watch).exitCode).toBe(0);
});
