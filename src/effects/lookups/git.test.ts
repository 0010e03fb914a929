import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { look, repository, serve } from "../../../test/support/lookups.ts";

const verdict = async (lookup, changes = {}) => (await look({ ...lookup, ...changes })).is;

it("follows a branch through its history", async () => {
  const { git, commit, lookup } = repository();
  git("push", "origin", "main:refs/heads/old/refs/heads/main");
  expect(await verdict(lookup)).toBe("absent");
  git("push", "origin", "main:refs/heads/main");
  expect(await look({ ...lookup, source: "main" })).toEqual({
    is: "present",
    receipt: `refs/heads/main at ${lookup.source}`,
  });
  const second = commit();
  expect(await verdict(lookup, { source: second })).toBe("absent");
  git("push", "origin", "main:refs/heads/main");
  expect(await verdict(lookup)).toBe("present");
  git("reset", "--hard", lookup.source);
  expect(await verdict(lookup, { source: commit() })).toBe("unsure");
  expect(await verdict(lookup, { source: "gone" })).toBe("unsure");
});

it("does not take a branch that was already pushed for a commit that was still to be made", async () => {
  const { git, lookup } = repository();
  git("push", "origin", "main");
  const later = { attemptedAt: Date.now() + 5000 };
  expect((await look({ ...lookup, source: "refs/heads/main" }, later)).reason).toContain("before the attempt");
  expect(await look(lookup, later)).toMatchObject({ is: "present" });
});

it("fetches nothing, even into a partial clone", async () => {
  const { root, bare, git, commit, lookup } = repository();
  const cwd = join(root, "partial");
  git("push", "origin", "main");
  git("-C", bare, "config", "uploadpack.allowFilter", "true");
  git("clone", "--filter=blob:none", pathToFileURL(bare).href, cwd);
  commit();
  git("push", "origin", "main");
  const before = git("-C", cwd, "count-objects", "-v");
  expect((await look({ ...lookup, cwd })).reason).toContain("would need a fetch");
  expect(git("-C", cwd, "count-objects", "-v")).toBe(before);
});

it("finds an annotated tag, and tells it from another of that name", async () => {
  const { git, lookup } = repository();
  const tag = { ...lookup, ref: "refs/tags/v1", source: "refs/tags/v1" };
  git("tag", "-m", "First", "v1");
  expect(await verdict(tag)).toBe("absent");
  git("push", "origin", "v1");
  expect([await verdict(tag), await verdict(tag, { source: lookup.source })]).toEqual(["present", "present"]);
  git("tag", "-f", "-m", "Second", "v1");
  expect(await verdict(tag)).toBe("unsure");
});

it("asks where the push went", async () => {
  const { root, bare, git, lookup } = repository();
  const mirror = join(root, "mirror.git");
  git("init", "--bare", mirror);
  git("push", "origin", "main");
  git("remote", "set-url", "origin", mirror);
  git("config", `url.${bare}.pushInsteadOf`, mirror);
  expect([await verdict(lookup), await verdict(lookup, { remote: mirror })]).toEqual(["present", "present"]);
  for (const url of [bare, mirror]) git("config", "--add", "remote.origin.pushurl", url);
  expect((await look(lookup)).reason).toContain("disagree");
  git("config", `url.${mirror}.insteadOf`, bare);
  expect(await verdict(lookup, { remote: mirror })).toBe("unsure");
});

it.each([{ remote: "--get-url" }, { source: "--all" }, { source: "" }, { ref: "main" }, { ref: "refs/heads/*" }])(
  "does not hand %j to git",
  async (change) => {
    const lookup = { kind: "git", cwd: ".", remote: "none", ref: "refs/heads/main", source: "main", ...change };
    expect((await look(lookup)).reason).toBe("the push does not name one remote, source and ref");
  },
);

it.skipIf(process.platform === "win32")("never prompts", async () => {
  const { root, git, lookup } = repository();
  const [ssh, calls] = [join(root, "ssh"), join(root, "calls")];
  writeFileSync(ssh, `#!/bin/sh\necho "$@" >> "${calls}"; exit 255`, { mode: 0o755 });
  git("config", "core.sshCommand", `${ssh} -i own`);
  git("config", "core.askPass", ssh);
  const { origin } = await serve(() => ({ status: 401, headers: { "www-authenticate": "Basic" } }));
  expect([await verdict(lookup, { remote: origin }), await verdict(lookup, { remote: "localhost:r" })]).toEqual([
    "unsure",
    "unsure",
  ]);
  expect(readFileSync(calls, "utf8")).toMatch(/^-i own -o BatchMode=yes .*\n$/);
});
