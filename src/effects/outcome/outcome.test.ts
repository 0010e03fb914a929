import { expect, test } from "vitest";
import { writesOf, writesOfTool } from "../../../test/support/recognising.ts";
import { readOutcome } from "./outcome.ts";

function outcomesOf(command: string, exitCode: number | undefined, output: string) {
  const ending = exitCode === undefined ? "cut" : exitCode === 0 ? "succeeded" : "failed";
  return writesOf(command).map(({ signs }) => readOutcome(signs, { ending, exitCode, output }));
}

test.each([
  ["fly deploy", 0, "Error: retrying", "confirmed"],
  ["fly deploy", undefined, "not logged in", "unknown"],
  ["fly deploy", 1, "Error: health checks failed", "unknown"],
  ["fly deploy", 1, "Error: not logged in", "absent"],
  ["fly deploy", 127, "/usr/bin/sh: 1: fly: not found", "absent"],
  ["fly deploy | tail", 0, "bash: line 1: fly: command not found", "absent"],
  ["fly deploy | tail", 0, "done", "confirmed"],
  ["fly deploy 2>&1 | tail", 0, "Error: failed", "unknown"],
  ["fly deploy 2>&1 | tail", 0, "Error: not logged in", "absent"],
  ["timeout 5 fly deploy", 124, "", "unknown"],
  ["fly deploy && gh run list", 1, "not logged in", "unknown"],
  ["fly deploy && jqq .", 127, "sh: 1: jqq: not found", "unknown"],
  ["cd app && fly deploy", 2, "sh: 1: cd: can't cd to app", "absent"],
  ["cd app && fly deploy && cd other", 2, "sh: 1: cd: can't cd to other", "unknown"],
  ["tsc && fly deploy", 2, "a.ts(1,1): error TS2304: Cannot find name", "absent"],
  ["cd app && ./deploy.sh", 1, "./deploy.sh: line 9: cd: out: No such file or directory", "unknown"],
  ["npm ci && ./deploy.sh", 127, "./deploy.sh: line 9: npm: command not found", "unknown"],
  ["cd app && fly deploy", 1, "zsh:cd:1: no such file or directory: app", "absent"],
  ["npm run build && vercel", 2, "> tsc\na.ts(1,1): error TS2322: Bad type.\n  Not a string.", "absent"],
  ["npm run build && vercel", 1, "a.ts(1,1): error TS2322: Bad type.\nError: Command exited with 2", "unknown"],
  ["npm run build && vercel && npx tsc", 2, "a.ts(1,1): error TS2322: Bad type.", "unknown"],
  ["npm test && vercel", 1, "      Tests  1 failed (1)\n   Start at  10:51:43\n   Duration  1s", "absent"],
  ["pnpm build && vercel", 2, "[ELIFECYCLE] Command failed with exit code 2.", "absent"],
  ["make && fly deploy", 2, "make: *** [Makefile:2: all] Error 1", "absent"],
  ["make && ./deploy.sh", 2, "make: *** [Makefile:2: all] Error 1", "unknown"],
  ["fly deploy 2>/dev/null || echo 部署失败", 0, "部署失败", "unknown"],
  ["fly deploy 2>/dev/null || echo deploy failed", 0, "deploy failed", "unknown"],
  ["fly deploy | tail", 0, "checks: 3 passed, 0 failed", "confirmed"],
  ["kubectl apply -f a", 1, "service/a created\nerror: You must be logged in", "unknown"],
  ["./send.sh", 1, "not logged in", "unknown"],
  ["./send.sh", 127, "sh: 1: ./send.sh: not found", "absent"],
  ["./send.sh", 127, "./send.sh: 9: jq: not found", "unknown"],
  ["python send.py", 2, "python: can't open file '/a/send.py': [Errno 2] No such file or directory", "absent"],
  ["npm run deploy", 1, 'npm error Missing script: "deploy"', "absent"],
  ["docker push a && false", 1, "1: digest: sha256:ab size: 5", "confirmed"],
  ["docker pull b && docker push a && false", 1, "Digest: sha256:ab", "unknown"],
  ["openclaw message send -t x -m hi", 1, 'Error: Unknown target "x"', "absent"],
  ["git push origin main", undefined, "To a\n   1a2b3c4..5d6e7f8  main -> main", "confirmed"],
  [
    "git pull && git push origin main",
    undefined,
    "From a\n * branch  main -> FETCH_HEAD\n   1a..5d  main -> main",
    "unknown",
  ],
  ["git push origin main", 128, "fatal: unable to access 'https://a/': Could not resolve host: a", "absent"],
  ["git push origin main", 128, "fatal: Authentication failed for 'https://a/'", "absent"],
  [
    "git push -q origin main && git fetch",
    128,
    "fatal: unable to access 'https://a/': Could not resolve host: a",
    "unknown",
  ],
  ["git push origin main", 1, "fatal: the remote end hung up unexpectedly\nEverything up-to-date", "unknown"],
  ["git push origin main", 1, "To a\n ! [remote failure]  main -> main (remote failed to report status)", "unknown"],
  ["git push origin main 2>/dev/null; echo done", 0, "done", "unknown"],
  ["npm publish >/dev/null 2>&1 || true", 0, "", "unknown"],
  ["npm publish", 1, "npm error code ENEEDAUTH", "absent"],
  ["npm publish", 1, "npm error code ECONNRESET", "unknown"],
  ["npm publish", 1, "npm error You cannot publish over the previously published versions: 1.0.0.", "absent"],
  [
    "npm publish",
    1,
    "npm error code E403\nnpm error 403 You cannot publish over the previously published versions",
    "unknown",
  ],
  ["npm publish -q && npm view a@2", 1, "npm error code E404", "unknown"],
])("%s, ending with %s and %j, is %s", (command, exitCode, output, expected) => {
  expect(outcomesOf(command, exitCode, output).map(({ is }) => is)).toEqual([expected]);
});

test("a refusal speaks for neither of two writes by the same program", () => {
  const outcomes = outcomesOf("mail a@x.org <<< hi && mail b@x.org <<< hi", 1, "authentication failed");
  expect(outcomes[0].is).toBe("unknown");
});

test("a receipt leaves out the query of a URL", () => {
  expect(outcomesOf("vercel", 0, "Preview: https://a.example.com/x?token=1")).toEqual([
    { is: "confirmed", receipt: "https://a.example.com/x" },
  ]);
});

test.each([
  ["message", "succeeded", "", { ok: true, messageId: "7" }, { is: "confirmed", receipt: "7" }],
  ["message", "failed", "", { status: "error", error: 'Unknown channel "x"' }, { is: "absent" }],
  ["message", "failed", "Network request for 'sendMessage' failed!", {}, { is: "unknown" }],
  ["message", "cut", "", {}, { is: "unknown" }],
  ["a__send", "succeeded", '{"id":12}', {}, { is: "confirmed", receipt: "12" }],
  ["a__send", "succeeded", '{"ok":false,"error":"channel_not_found"}', {}, { is: "absent" }],
  ["a__send", "succeeded", "Error: something broke", {}, { is: "unknown" }],
  ["a__send", "failed", "MCP error -32602: Input validation error: to is required", {}, { is: "absent" }],
  ["a__send", "failed", "MCP error -32602: Output validation error: bad shape", {}, { is: "unknown" }],
  ["a__send", "failed", "MCP error -32001: Request timed out", {}, { is: "unknown" }],
  ["a__send", "failed", "Request failed with status code 401", {}, { is: "absent" }],
  ["a__send", "failed", "Request failed with status code 502", {}, { is: "unknown" }],
])("%s %s with %j %j", (tool, ending, output, details, expected) => {
  const [{ signs }] = writesOfTool(tool, { target: "1", message: "hi" });
  expect(readOutcome(signs, { ending, output, details })).toMatchObject(expected);
});
