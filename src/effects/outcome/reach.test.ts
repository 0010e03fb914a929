import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contextWith, scratchFolder } from "../../../test/support/recognising.ts";
import { recognise } from "../recognise/recognise.ts";
import { readOutcome } from "./outcome.ts";

/** Real shells, and a stand-in for `vercel` that leaves a file behind. */
function workshop() {
  const cwd = scratchFolder();
  writeFileSync(`${cwd}/vercel`, '#!/bin/sh\n: > deployed; echo "https://a.example $*"\n', { mode: 0o755 });
  const env = { PATH: `${cwd}:${process.env.PATH}` };
  const execute = (shell, command) => {
    rmSync(`${cwd}/deployed`, { force: true });
    const { status, stdout, stderr } = spawnSync(shell, ["-c", command], {
      cwd,
      env,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
    });
    return { status, stdout, stderr, ran: existsSync(`${cwd}/deployed`) };
  };
  const run = (command, { shell = "bash", mayRewrite = true } = {}) => {
    const { writes, rewrite } = recognise({ tool: "exec", params: { command } }, contextWith({ cwd, mayRewrite }));
    const { status, stdout, stderr, ran } = execute(shell, rewrite?.([]).command ?? command);
    const result = { ending: status === 0 ? "succeeded" : "failed", exitCode: status, output: stdout + stderr };
    const is = writes.map(({ signs }) => readOutcome(JSON.parse(JSON.stringify(signs)), result).is).join(" ");
    return { is, status, stdout, ran };
  };
  return { execute, run };
}

test.each([
  ["ls missing && vercel", "absent", "unknown"],
  ["ls && vercel", "confirmed", "confirmed"],
  ["ls && vercel | tail", "confirmed", "confirmed"],
  ["set -e\nls missing\nvercel", "absent", "unknown"],
  ["ls missing || exit 1; vercel", "absent", "unknown"],
  ["ls || exit 1; vercel", "confirmed", "confirmed"],
  ["f() { ls || return 1; vercel; }; f", "confirmed", "confirmed"],
  ["(cd . && ls missing && vercel) | tail", "absent", "unknown"],
  ["sh -c 'ls missing && vercel'", "absent", "unknown"],
  ["ls missing && vercel <<EOF\nyes\nEOF", "absent", "unknown"],
  ["if false; then vercel; fi", "absent", "unknown"],
  ["if [ -d . ]; then vercel; fi", "confirmed", "confirmed"],
  ["if ls; then vercel; else echo no; fi", "confirmed", "unknown"],
  ["test -f missing && vercel; true", "absent", "unknown"],
  ["test -d . && vercel; true", "confirmed", "confirmed"],
  ["ls || vercel", "absent", "unknown"],
  ["case a in b) vercel;; esac", "absent", "unknown"],
  ["test -f missing || exit 0; vercel", "absent", "unknown"],
  ["cd missing && vercel; echo done", "unknown", "unknown"],
  ["cd . && vercel; echo done", "confirmed", "confirmed"],
  ["vercel || vercel", "confirmed confirmed", "confirmed unknown"],
  ["vercel || vercel --prod", "confirmed absent", "confirmed unknown"],
  ["trap : EXIT; ls missing && vercel", "unknown", "unknown"],
])("%j is %s, and %s if it may not be rewritten", (command, marked, plain) => {
  const { run } = workshop();
  expect([run(command).is, run(command, { mayRewrite: false }).is]).toEqual([marked, plain]);
});

test.each([
  ["a shell with another syntax", "make && vercel", { env: { SHELL: "/bin/tcsh" } }],
  ["a script that OpenClaw checks first", "python3 build.py && vercel", { cwd: undefined }],
  ["a write that always runs", "cd app && vercel", {}],
])("%s is left as it is", (_, command, context) => {
  expect(recognise({ tool: "exec", params: { command } }, contextWith(context)).rewrite).toBeUndefined();
});

test.each(["bash", "sh"])("in %s, marks change no exit code or output, and never mislead", async (shell) => {
  const { execute, run } = workshop();
  const step = fc.constantFrom("true", "false", "echo 文", "(exit 3)", "expr 1", "expr 0", "! true");
  const shape = fc.constantFrom(
    ..."S && %,S || %,% && S,% || S,S; %,%; S,S || S && %,S && S || %,set -e; S; %,S || exit 2; %,S && exit; %".split(
      ",",
    ),
    ..."( % ),{ %; },{ %; } | cat,{ %; } 2>&1,{ %; } & wait,x=$( % ),! { %; },sh -c '%',f() { S || return 0; %; }; f".split(
      ",",
    ),
    ..."if S; then %; fi,if S; then :; elif S; then %; else :; fi,if %; then S; fi,case a in b) ;; *) %;; esac".split(
      ",",
    ),
    "for n in 1 2; do S && continue; %; done",
  );
  await fc.assert(
    fc.property(
      fc.constantFrom("vercel", "vercel --yes=$?"),
      fc.array(fc.tuple(shape, step, step), { minLength: 1, maxLength: 4 }),
      (write, layers) => {
        fc.pre(["'", "f()"].every((part) => layers.filter(([outer]) => outer.includes(part)).length < 2));
        const command = layers.reduce(
          (inner, [outer, one, other]) =>
            outer
              .replace("S", one)
              .replace("S", other)
              .replace("%", () => inner),
          write,
        );
        const { status, stdout, ran } = execute(shell, command);
        const marked = run(command, { shell });
        expect(marked, command).toMatchObject({ status, stdout, ran });
        for (const { is } of [marked, run(command, { shell, mayRewrite: false })])
          expect(is, command).not.toBe(ran ? "absent" : "confirmed");
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
