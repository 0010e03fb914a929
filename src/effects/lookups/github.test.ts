import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ATTEMPTED_AT, folder, gitHub, look, serve } from "../../../test/support/lookups.ts";
import { hashOfProse } from "../hash.ts";
import { gitHubToken } from "./github-token.ts";

const ISSUE = { type: "issue", titleHash: hashOfProse("Bug") };
const COMMENT = { type: "comment", issue: 4, bodyHash: hashOfProse("a\nb") };
const DEPLOYMENT = { type: "deployment", ref: "main", environment: "production" };
const [BEFORE, AFTER] = [ATTEMPTED_AT - 10_000, ATTEMPTED_AT + 1];

async function ask(object, answer) {
  const { origin, host, requests } = await serve(answer);
  const env = { GH_HOST: host, GH_ENTERPRISE_TOKEN: "enterprise" };
  return { requests, ...(await look({ kind: "github", api: `${origin}/api/v3`, repo: "o/r", object }, { env })) };
}

const others = (count, at) => Array.from({ length: count }, () => ({ at, title: "Other", body: "Other" }));

it.each([
  [ISSUE, { title: "Bug", state: "closed" }, "issues"],
  [COMMENT, { body: "a\r\nb\n" }, "issues/4/comments"],
  [DEPLOYMENT, { ref: "main", environment: "production" }, "deployments"],
])("finds %j, but not an older twin", async (object, item, path) => {
  const found = await ask(
    object,
    gitHub([
      { ...item, at: BEFORE },
      { ...item, at: AFTER },
    ]),
  );
  expect(found).toMatchObject({ is: "present", receipt: "item-1" });
  expect(found.requests[0].url).toContain(`/api/v3/repos/o/r/${path}?`);
  expect(found.requests[0].headers.authorization).toBe("Bearer enterprise");
  expect(await ask(object, gitHub([{ ...item, at: BEFORE }]))).toMatchObject({ is: "unsure" });
});

it.each([-600_000, 600_000])("allows for a clock that is off by %i ms", async (skewMs) => {
  expect(await ask(COMMENT, gitHub([{ body: "a\nb", at: AFTER }], { skewMs }))).toMatchObject({ is: "present" });
  expect(await ask(COMMENT, gitHub([{ body: "a\nb", at: BEFORE }], { skewMs }))).toMatchObject({ is: "unsure" });
});

it("does not take a pull request for an issue", async () => {
  expect(await ask(ISSUE, gitHub([{ title: "Bug", at: AFTER, pull_request: {} }]))).toMatchObject({ is: "unsure" });
});

it("pages back to the attempt, and no further", async () => {
  const items = [...others(150, AFTER + 5000), ...others(500, BEFORE)];
  expect(await ask(ISSUE, gitHub([...items, { title: "Bug", at: AFTER }]))).toMatchObject({ is: "present" });
  expect(await ask(COMMENT, gitHub([...items, { body: "a\nb", at: AFTER }]))).toMatchObject({ is: "present" });
  expect((await ask(ISSUE, gitHub(items))).requests).toHaveLength(2);
  expect((await ask(ISSUE, gitHub(others(1500, AFTER)))).requests).toHaveLength(10);
});

it("follows no link to another origin", async () => {
  const other = await serve(gitHub([]));
  const finding = await ask(ISSUE, () => ({ json: [], headers: { link: `<${other.origin}/x>; rel="next"` } }));
  expect([finding.is, other.requests]).toEqual(["unsure", []]);
});

it("names a rate limit", async () => {
  const limited = {
    status: 403,
    headers: { "x-ratelimit-remaining": "0" },
    json: { message: "API rate limit exceeded" },
  };
  expect((await ask(ISSUE, () => limited)).reason).toBe("GitHub answered 403: its rate limit is reached");
});

it.skipIf(process.platform === "win32").each([
  ["https://api.github.com", "ghes.test", "cloud"],
  ["https://api.acme.ghe.com", "acme.ghe.com", "cloud"],
  ["https://api.other.ghe.com", "acme.ghe.com", "login:--hostname=other.ghe.com"],
  ["https://ghes.test/api/v3", "ghes.test", "enterprise"],
  ["https://other.test/api/v3", "ghes.test", "login:--hostname=other.test"],
  ["http://ghes.test/api/v3", "ghes.test", undefined],
])("picks the token for %s where GH_HOST is %s", async (api, GH_HOST, token) => {
  const PATH = folder();
  writeFileSync(join(PATH, "gh"), '#!/bin/sh\necho "$GH_TOKEN$GH_ENTERPRISE_TOKEN"login:$3', { mode: 0o755 });
  const env = { PATH, GH_HOST, GH_TOKEN: "cloud", GH_ENTERPRISE_TOKEN: "enterprise" };
  expect(await gitHubToken(new URL(api), { env, signal: AbortSignal.timeout(20_000) })).toBe(token);
});
