import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { scratchFolder, writesOf } from "../../../test/support/recognising.ts";
import { readOutcome } from "./outcome.ts";

const OTHER_FILES = { "broken.py": "print(1\n", "broken.mjs": "let x = ;\n", "late.py": "work = id(1)\nimport nope\n" };

test.skipIf(process.platform === "win32").each([
  ["python3 send.py", '#!/bin/python\n"""Sends.\n"""\nimport os, sys  # a\nfrom nope import (\n  a)\na()\n', "absent"],
  ["python3 send.py", "import os\nos.getpid()\nprint(1\n", "absent"],
  ["python3 send.py 2>&1 | tail", "if 1:\nprint(1)\n", "absent"],
  ["python3 send.py", "import broken\n", "absent"],
  ["python3 -m gone", "", "absent"],
  [`python3 -c 'import nope, smtplib; nope.send()'`, "", "absent"],
  [`python3 -c 'import smtplib; id(1); import nope'`, "", "unknown"],
  ["python3 send.py", "import os\nos.getpid()\nimport nope\n", "unknown"],
  ["python3 send.py", "import late\n", "unknown"],
  ["python3 send.py", "eval('(')\n", "unknown"],
  ["node send.cjs", 'const { a } = require("fs");\nconst b = require("nope");\nb();\n', "absent"],
  ["node send.cjs", "process.cwd();\nlet x = ;\n", "absent"],
  ["node send.mjs", 'process.cwd();\nimport "nope";\n', "absent"],
  ["node send.mjs", 'import { nope } from "node:fs";\n', "absent"],
  ["node gone.js", "", "absent"],
  [`node -e 'const a = require("nodemailer"); a.send()'`, "", "absent"],
  ["node send.cjs", 'process.cwd();\nrequire("nope");\n', "unknown"],
  ["node send.cjs", 'JSON.parse("<");\n', "unknown"],
  ["node send.mjs", 'process.cwd();\nawait import("nope");\n', "unknown"],
  ["node send.mjs", 'process.cwd();\nawait import("./broken.mjs");\n', "unknown"],
  ["bash send.sh", '#!/bin/bash\nset -eu\nTO="a b"\nif then\n', "absent"],
  ["sh gone.sh", "", "absent"],
  ["sh send.sh", "touch sent\nx=`if then`\n", "unknown"],
  ["bash send.sh", "touch sent\nif then\n", "unknown"],
  ["bash send.sh", 'A="$(touch sent)"\nif then\n', "unknown"],
  ["bash send.sh", "touch sent\npython3 broken.py\n", "unknown"],
])("%s, where the script is %j, is really %s", async (command, script, expected) => {
  const cwd = scratchFolder();
  const files = { ...OTHER_FILES, [/send\.\w+/.exec(command)?.[0] ?? "unused"]: script };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const [{ signs }] = writesOf(command, { cwd });
  const env = { NO_COLOR: "1", FORCE_COLOR: undefined };
  const { all, exitCode } = await execa(command, { cwd, env, shell: true, all: true, reject: false });
  expect(readOutcome(signs, { ending: exitCode ? "failed" : "succeeded", exitCode, output: all }).is).toBe(expected);
});

test.each([
  ["curl -d @- x.test <<< a", "/usr/bin/sh: 1: Syntax error: redirection unexpected", "absent"],
  ["curl -d a x.test\nif then", "bash: -c: line 2: syntax error near unexpected token `then'", "unknown"],
  ["curl -sd a x.test; sh -c 'if then'", 'sh: 1: Syntax error: "then" unexpected', "unknown"],
])("%j, of which the shell says %j, is %s", (command, output, expected) => {
  expect(readOutcome(writesOf(command)[0].signs, { ending: "failed", exitCode: 2, output }).is).toBe(expected);
});
