import { describe, expect, test } from "vitest";
import { recognise } from "../recognise/recognise.ts";
import { readOutcome } from "./outcome.ts";

describe("messages and exit codes, without the programs that give them", () => {
  const CREATE = "gh issue create -R o/r -t a -b b";
  const ISSUE = "https://github.com/o/r/issues/1\n";
  const REFUSED = "HTTP 422: Nope (https://api.github.com/graphql)\n";
  test.each([
    [CREATE, 0, ISSUE, "confirmed"],
    [`${CREATE} | cat`, 0, ISSUE, "confirmed"],
    [CREATE, 1, REFUSED, "absent"],
    [`${CREATE} | cat`, 0, REFUSED, "absent"],
    [`git push && ${CREATE}`, 1, REFUSED, "absent"],
    [`${CREATE} -p board`, 1, REFUSED, "unknown"],
    [`U=$(${CREATE}) && gh issue view "$U"`, 1, REFUSED, "unknown"],
    [`${CREATE} && gh issue view 9`, 1, ISSUE + REFUSED, "unknown"],
    [CREATE, 1, "HTTP 502: Nope (https://api.github.com/graphql)\n", "unknown"],
    [CREATE, 1, 'Post "https://api.github.com/graphql": EOF\n', "unknown"],
    [CREATE, 1, "GraphQL: Something went wrong while executing your query.\n", "unknown"],
    [CREATE, 1, "GraphQL: Resource not accessible by integration (createIssue)\n", "absent"],
    [CREATE, 1, 'Post "https://h/graphql": dial tcp 127.0.0.1:9: connect: connection refused\n', "absent"],
    [CREATE, 1, "unknown flag: --nope\n", "absent"],
    ["gh api repos/o/r/issues -f title=a", 1, '{"message":"Nope"}gh: Nope (HTTP 422)\n', "absent"],
    ["http x.test a=1", 0, '{"id":1}', "confirmed"],
    ["http -h x.test a=1 | cat", 0, "HTTP/1.1 404 Not Found\r\nKeep-Alive: timeout=5\r\n\r\n", "absent"],
    ["http --check-status x.test a=1", 4, "\nhttp: warning: HTTP 404 Not Found\n", "absent"],
    ["http x.test a=1", 1, "http: error: ConnectionError: ('Connection aborted.')", "unknown"],
    ["http x.test a=1", 1, "http: error: ConnectionError: Failed to establish a new connection", "absent"],
    ["curl -s -d a=1 x.test", 6, "", "absent"],
    ["curl -d a=1 x.test", 28, "curl: (28) Connection timed out after 1001 milliseconds\n", "absent"],
    ["curl -s -T mail --mail-rcpt a@x.test smtp://x.test", 0, "", "confirmed"],
    ["curl -s -T mail --mail-rcpt a@x.test smtp://x.test", 28, "", "unknown"],
  ])("%s, exiting with %i after %j, is %s", (command, exitCode, output, is) => {
    const { writes } = recognise({ tool: "exec", params: { command } }, { rules: [], env: {}, mayRewrite: false });
    expect(readOutcome(writes.at(-1).signs, { ending: exitCode ? "failed" : "succeeded", exitCode, output }).is).toBe(
      is,
    );
  });
});
