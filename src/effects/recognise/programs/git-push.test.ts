import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratchFolder, writesOf } from "../../../../test/support/recognising.ts";
import { readOutcome } from "../../outcome/outcome.ts";

/** A real repository with one commit, and its remote beside it. */
function repository() {
  const folder = scratchFolder();
  const cwd = `${folder}/site`;
  const shell = (command: string, at = cwd) => {
    const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
    const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], { cwd: at, env, encoding: "utf8" });
    return { ending: status === 0 ? "succeeded" : "failed", exitCode: status, output: stdout };
  };
  shell(
    `git config --global user.name a; git config --global user.email a@x.org; git init --bare remote.git; git init -b main site
     cd site; git remote add origin ../remote.git; git commit --allow-empty -m one`,
    folder,
  );
  const outcomes = (command: string) => {
    const writes = writesOf(command, { cwd });
    const result = shell(command);
    return writes.map(({ signs }) => readOutcome(signs, result).is).join(" ");
  };
  return { folder, cwd, shell, outcomes, commit: shell("git rev-parse HEAD").output.trim() };
}

test("every spelling of a push names the remote's address, the ref and the commit", () => {
  const { folder, cwd, shell, commit } = repository();
  shell("git pack-refs --all; mkdir src");
  for (const command of [
    "git push",
    "git push -u origin HEAD",
    "cd src && git push origin main",
    "git push ../remote.git main:main",
    'git push origin "$(git branch --show-current)"',
  ]) {
    expect(writesOf(command, { cwd })).toMatchObject([{ target: `${folder}/remote refs/heads/main` }]);
  }
  expect(writesOf("git push", { cwd })).toMatchObject([
    {
      payload: commit,
      key: { own: commit },
      lookup: { kind: "git", cwd, remote: "origin", ref: "refs/heads/main", source: commit },
    },
  ]);
});

test("a worktree has its own branch, and a tag is told from a branch", () => {
  const { cwd, shell, commit } = repository();
  shell("git worktree add ../other -b dev; git tag stable");
  expect(writesOf("git -C ../other push; git push origin stable", { cwd }).map(({ lookup }) => lookup)).toMatchObject([
    { ref: "refs/heads/dev" },
    { ref: "refs/tags/stable" },
  ]);
  expect(writesOf("cd ../other; git push", { cwd })[0].payload).toBe(commit);
});

test("only a known commit without force may be pushed again", () => {
  const { cwd } = repository();
  for (const command of [
    "git push -f",
    "git push origin +main",
    "git commit -am x && git push",
    "git push origin :main",
  ]) {
    expect(writesOf(command, { cwd })[0].key).toBeUndefined();
  }
  expect(writesOf("git commit -am x && git push", { cwd })).toMatchObject([
    { dependsOnLocalState: true, lookup: { source: "refs/heads/main" } },
  ]);
});

test("real git's reports are read", () => {
  const { shell, outcomes } = repository();
  expect(outcomes("git push | tail")).toBe("absent");
  expect(outcomes("git push nowhere main")).toBe("absent");
  expect(outcomes("git push origin missing; echo done")).toBe("absent");
  expect(outcomes("false && git push origin main")).toBe("absent");
  expect(outcomes("git commit -m none && git push origin main && echo done")).toBe("absent");
  expect(outcomes("git push origin main && false")).toBe("confirmed");
  expect(outcomes("git push origin main; false")).toBe("confirmed");
  expect(outcomes("git commit --allow-empty -m two && git push --porcelain origin main; false")).toBe("confirmed");
  shell("git commit --amend --allow-empty -m other; git branch dev");
  expect(outcomes("git push origin main dev")).toBe("absent confirmed");
  expect(outcomes("git push origin main 2>&1 | tail -20")).toBe("absent");
  expect(outcomes("git push origin main 2>&1 | tail -1")).toBe("absent");
  expect(outcomes("git push origin main || git push -f origin main")).toBe("confirmed confirmed");
  expect(outcomes("git push origin --delete dev; false")).toBe("confirmed");
  expect(outcomes("git push -qf origin main; false")).toBe("unknown");
  expect(outcomes("git tag a && git push origin main && git push origin a && false")).toBe("unknown confirmed");
});
