import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { hashOfProse } from "../../hash.ts";
import { recognise } from "../recognise.ts";

const cwd = mkdtempSync(join(tmpdir(), "clawmend-gh-"));
mkdirSync(join(cwd, ".git"));
writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/main\n");
writeFileSync(
  join(cwd, ".git/config"),
  '[remote "origin"]\n\turl = https://github.com/me/fork\n[remote "upstream"]\n\turl = git@github.com:O/R.git\n',
);
writeFileSync(join(cwd, "body.md"), "It broke.\n");
afterAll(() => rmSync(cwd, { recursive: true }));

const read = (command) =>
  recognise({ tool: "exec", params: { command } }, { rules: [], cwd, env: {}, mayRewrite: true });
const writeOf = (command) => read(command).writes[0];
const API = "https://api.github.com";

test.each([
  [
    { type: "issue", titleHash: hashOfProse("Bug") },
    "gh issue create -t Bug -b 'It broke.' -l b,a",
    "cd / && gh -R o/r issue new --title=Bug --body 'It broke.' --label a --label b",
    "GH_REPO=github.com/o/r gh issue create -t Bug -F body.md -l a,b",
    "gh api 'repos/{owner}/{repo}/issues' -f title=Bug -F body=@body.md -f 'labels[]=a' -f 'labels[]=b' --jq .number",
    `curl ${API}/repos/O/R/issues -d '{"labels":["b","a"],"title":"Bug","body":"It broke.","assignees":[]}'`,
  ],
  [
    { type: "comment", issue: 7, bodyHash: hashOfProse("It broke.") },
    "gh issue comment 7 -b 'It broke.'",
    "gh pr comment https://github.com/o/r/pull/7 -F - < body.md",
    "gh api -XPOST /repos/o/r/issues/7/comments -f 'body=It broke.'",
    `wget ${API}/repos/o/r/issues/7/comments --post-data '{"body":"It broke."}'`,
  ],
  [
    { type: "deployment", ref: "main", environment: "production" },
    "gh api repos/o/r/deployments -f ref=main -F auto_merge=false",
    `curl ${API}/repos/o/r/deployments -d '{"ref":"main","environment":"production","auto_merge":false}'`,
  ],
])("%j is one write by any program", (object, ...commands) => {
  const { intent, target, payload } = writeOf(commands[0]);
  const lookup = { kind: "github", api: API, repo: "o/r", object };
  for (const command of commands) expect(writeOf(command), command).toMatchObject({ intent, target, payload, lookup });
});

test.each([
  ["curl localhost:81/api/v3/repos/o/r/issues -d title=a", "http://127.0.0.1:81/api/v3"],
  ["gh issue create -R git.test/o/r -t a -b b", "https://git.test/api/v3"],
  ["GH_HOST=git.test gh api repos/o/r/issues -f title=a", "https://git.test/api/v3"],
  ['gh issue create -t a -b "$(date)"', API],
  ['gh issue create -t "$(date)" -b b', undefined],
  ['gh issue create -R "$REPO" -t a -b b', undefined],
  ["cat titles | xargs -I{} gh issue create -t {} -b b", undefined],
  ["gh issue comment 7 -F missing.md", undefined],
  ["gh issue comment 7 --edit-last -b a", undefined],
  ["curl x.test/repos/o/r/issues -d title=a", undefined],
])("%s is looked up at %s", (command, api) => {
  expect(writeOf(command).lookup?.api).toBe(api);
});

test.each([
  ["gh pr create --fill -B main", "http.send /repos/o/r/pulls"],
  ["gh pr merge -sd 12", "http.send /repos/o/r/pulls/12/merge"],
  ["gh issue close '#3' -c done", "http.send /repos/o/r/issues/3"],
  ["gh release create v1 dist/a.tgz -n notes", "http.send /repos/o/r/releases"],
  ["gh release delete v1 -y", "http.delete /repos/o/r/releases/tags/v1"],
  ["gh workflow run -r main deploy.yml -f a=1", "http.send /repos/o/r/actions/workflows/deploy.yml/dispatches"],
  ["gh repo delete a/b --yes", "http.delete /repos/a/b"],
  ["gh repo deploy-key add key.pub", "http.send /repos/o/r/keys"],
  ["gh secret set TOKEN -b hunter2", "http.send /repos/o/r/actions/secrets/TOKEN"],
  ["gh gist create a.txt", "http.send /gists"],
  ["gh project item-add 1 --owner o", "http.send /project/item-add"],
  ["gh api --method DELETE repos/o/r/labels/a", "http.delete /repos/o/r/labels/a"],
  ["gh api graphql -f query='mutation { addStar(input: {}) { id } }'", "http.send /graphql addStar"],
])("%s is %s", (command, expected) => {
  const { intent, target } = writeOf(command);
  expect(`${intent} ${target.replace(API, "")}`).toBe(expected);
  expect(read(command).rewrite).toBeUndefined();
});

test.each([
  "gh issue list -l create",
  "gh pr checkout 1",
  "gh pr create --dry-run -f",
  "gh issue create --web",
  "gh issue create --help",
  "gh issue develop 1 --list",
  "gh repo clone o/r",
  "gh repo sync",
  "gh run watch 1",
  "gh auth status",
  "gh constructor",
  "gh api repos/o/r/issues --paginate",
  "gh api -X GET search/issues -f q=bug",
  "gh api graphql -F n=1 -f query='query($n: Int) { viewer { login } }'",
  "gh api markdown -f text=a",
])("%s is no write", (command) => {
  expect(read(command)).toBeUndefined();
});
