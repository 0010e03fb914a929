import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/recognising.ts";
import { commandsOf } from "../exec.ts";
import { asArguments, withAdditions } from "./rewrite.ts";

function find(command: string, cwd = "/srv") {
  const found = commandsOf({ command }, { cwd, env: { HOME: "/home/ann" } }).find(({ program }) => program === "w");
  if (!found) throw new Error(`no w in ${command}`);
  return found;
}

test.each([
  ["w", "success code out err"],
  ["cd a && echo x | w", "success code out err"],
  ["a; w", "success code out err"],
  ["a && w", "success out err"],
  ["w && a", "success out err"],
  ["w; a", "out err"],
  ["set -e; w; a", "success out err"],
  ["w || true", "out err"],
  ["a || w", "out err"],
  ["w | a", "err"],
  ["set -o pipefail; w | a", "success err"],
  ["w 2>&1 | a", ""],
  ["w |& a", ""],
  ["f() { a || return 0; w; }; f", "code out err"],
  ["w >/dev/null", "success code err"],
  ["w 2>&1 >log", "success code err"],
  ["{ w; } &>log", "success code"],
  ["x=$(w)", "err"],
  ["! w", "out err"],
  ["w &", "out err"],
  ["a && exit 0; w", "out err"],
  ["while a; do w; done", "out err repeats"],
  ["a | xargs w", "out err repeats"],
])("%s shows: %s", (command, expected) => {
  const { successShows: success, exitCodeShows: code, stdoutShows: out, stderrShows: err, repeats } = find(command);
  const shown = Object.entries({ success, code, out, err, repeats }).filter(([, is]) => is);
  expect(shown.map(([name]) => name).join(" ")).toBe(expected);
});

test.each([
  ['U=a; w "$U/b" ~/c', ["a/b", "/home/ann/c"], true],
  ['O="-a -b"; w $O "$O"', ["-a", "-b", "-a -b"], true],
  ["w \"$(cat <<'E'\n你好\nE\n)\"", ["你好"], true],
  ['f() { w "$2" "$@"; }; f a b', ["b", "a", "b"], true],
  ["U=a; (U=b); w $U", ["a"], true],
  ["U=a; if x; then U=b; fi; w $U", ["b"], false],
  ["U=a; sh -c 'w $U'", ["$U"], false],
  ["export U=a; sh -c 'w $U'", ["a"], true],
  ["ssh h 'w $HOME'", ["$HOME"], false],
])("%j has the arguments %j", (command, texts, known) => {
  const { args } = find(command);
  expect([args.map(({ text }) => text), args.every((arg) => arg.known)]).toEqual([texts, known]);
});

test("a program gets the variables that were exported before it", () => {
  const { variable } = find("export A=1; B=2; C=3 w; A=4");
  expect(["A", "B", "C"].map(variable)).toEqual(["1", undefined, "3"]);
});

test.each([
  ["cd a; (cd b); cd ../c; w", "/srv/c"],
  ["cd $X; w", undefined],
  ["if x; then cd a; fi; w", undefined],
  ["docker exec c w", undefined],
])("%s runs in %s", (command, cwd) => {
  expect(find(command).cwd).toBe(cwd);
});

test("a file is read only if the call cannot have changed it", () => {
  const folder = scratchFolder();
  writeFileSync(`${folder}/a`, "old");
  expect(find("echo x > b; w < a", folder).stdin).toEqual({ text: "old", known: true });
  expect(find("cat > a <<E\nnew\nE\ncat a | w", folder).stdin).toEqual({ text: "new\n", known: true });
  expect(find("make; w", folder).readFile("a").known).toBe(false);
  expect(find("w", folder).readFile(".").known).toBe(false);
});

test.each([
  "ssh h w",
  "echo `w`",
  "eval w",
  'sh -c "w $X"',
  "for x in a b; do w $x; done",
  "w -- a",
  "find -exec w {} +",
  'w "a',
])("nothing can be added to %s", (command) => {
  expect(find(command).extensible).toBe(false);
});

test("bash gives the program its own arguments and then the added ones", async () => {
  const folder = scratchFolder();
  writeFileSync(`${folder}/w`, "#!/bin/sh\nprintf '%s\\0' \"$@\" >&3\n", { mode: 0o755 });
  const text = fc
    .array(fc.constantFrom(..."a2 '\"\\$`!*;#\n-%{文🚀"), { maxLength: 6 })
    .map((letters) => letters.join(""));
  const word = fc.constantFrom("a", "文🚀", '"b c"', "'d'", "e\\ f", "2");
  const tail = fc.constantFrom(
    "",
    ">/dev/null",
    " 2>&1",
    " </dev/null x",
    " <<E\n文\nE",
    " # 注",
    " | cat",
    " \\\n y",
    "; :",
  );
  const shell = fc.constantFrom(
    "%",
    ": 🚀文; %",
    "( %\n)",
    "x=$( %\n)",
    ': "$( %\n)"',
    "f() { %\n}; f",
    "env A=文 %",
    "sh -c '%'",
    'bash -c "%"',
  );
  const argumentsOf = (command: string) => {
    const env = { PATH: `${folder}:${process.env.PATH}` };
    return execFileSync("bash", ["-c", `exec 3>&1\n${command}`], {
      cwd: folder,
      env,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
    });
  };
  await fc.assert(
    fc.property(
      word,
      tail,
      fc.array(shell, { maxLength: 3 }),
      fc.array(text, { minLength: 1, maxLength: 3 }),
      (first, rest, shells, args) => {
        let command = `w 0 ${first}${rest}`;
        for (const outer of shells) {
          const quote = /-c (.)/.exec(outer)?.[1];
          fc.pre(!(quote && command.includes(quote)) && (command.startsWith("w") || !outer.startsWith("env")));
          fc.pre(!(outer.startsWith("f") && command.includes("f()")) && !(quote === '"' && /[$\\]/.test(command)));
          command = outer.replace("%", () => command);
        }
        const { end, extensible } = find(command);
        if (!end || !extensible) throw new Error("not extensible");
        expect(argumentsOf(withAdditions(command, [{ place: end, code: asArguments(args) }]))).toBe(
          `${argumentsOf(command)}${args.join("\0")}\0`,
        );
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
