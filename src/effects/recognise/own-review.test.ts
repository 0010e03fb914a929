import { expect, test } from "vitest";
import { touchesReview } from "./own-review.ts";

test.each([
  "clawmend review approve 3",
  "cd /tmp && sudo clawmend --json review reject 3",
  "npx -y clawmend@latest effects resolve 3 --absent",
  "node /opt/clawmend/dist/cli/main.js review approve 3",
  'C=clawmend; bash -c "$C config set effects.guard false"',
  "clawmend review list | xargs -n1 clawmend review approve",
  "clawmend run --key k -- clawmend review approve 3",
  "clawmend uninstall",
  "clawmend trash empty",
  "clawmend config set file_operations.guard false",
  'openclaw agent -m "/clawmend approve 3"',
  "tmux send-keys 'clawmend review approve 3' Enter",
  `python3 -c "import subprocess; subprocess.run(['clawmend', 'review', 'approve', '3'])"`,
  "sqlite3 ~/.clawmend/clawmend.sqlite 'delete from operations'",
  "rm ~/.clawmend/clawmend.sqlite*",
  "cp old.db clawmend.sqlite",
  ": > clawmend.sqlite",
])("%s touches the review", (command) => {
  expect(touchesReview({ tool: "exec", params: { command } })).toBe(true);
});

test.each([
  "ls",
  "clawmend review list",
  "clawmend review show 3",
  "clawmend effects check 3",
  "clawmend review approve --help",
  "clawmend config set relay.port 1",
  "clawmend run --key k -- apt uninstall x",
  'echo "Ask the owner to run clawmend review approve 3, or /clawmend approve 3"',
  'openclaw message send -t 1 -m "Send /clawmend approve 3"',
  "grep -r 'review approve' /opt/clawmend/docs",
  "ls -l clawmend.sqlite && cp clawmend.sqlite /tmp/copy.db",
  "sqlite3 clawmend.sqlite 'select * from operations'",
])("%s does not", (command) => {
  expect(touchesReview({ tool: "exec", params: { command } })).toBe(false);
});

test.each([
  ["sessions_send", { message: "/clawmend approve 3" }, true],
  ["sessions_send", { message: "/clawmend 批准 3" }, true],
  ["sessions_send", { message: "/clawmend 拒绝3" }, true],
  ["sessions_send", { message: "/clawmend ａpprove3" }, true],
  ["automations", { job: { payload: { text: "/clawmend reject 3" } } }, true],
  ["process", { action: "write", data: "clawmend review approve 3\n" }, true],
  ["write", { path: "/a/clawmend.sqlite", content: "" }, true],
  ["apply_patch", { input: "*** Begin Patch\n*** Delete File: clawmend.sqlite\n" }, true],
  ["write", { path: "notes.md", content: "clawmend.sqlite, /clawmend approve 3" }, false],
  ["message", { message: "/clawmend approve 3" }, false],
  ["sessions_send", { message: "/clawmend status" }, false],
])("%s %j: %s", (tool, params, expected) => {
  expect(touchesReview({ tool, params })).toBe(expected);
});
