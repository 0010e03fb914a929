import { asObject, asString, type JsonObject } from "../../protocols/json.ts";
import { DAY_MS } from "../../system/time.ts";
import { hashOfProse } from "../hash.ts";
import { gitHubToken } from "./github-token.ts";
import { type Answer, getJson, withinOrigin } from "./http.ts";
import type { Finding, GitHubLookup, LookOptions, Sought } from "./lookup.ts";

const MOST_PAGES = 10;
/** `since` is sent before GitHub's clock is known. */
const SINCE_MARGIN_MS = DAY_MS;

interface List {
  path: string;
  query: Record<string, string>;
  isNewestFirst: boolean;
  matches(item: JsonObject): boolean;
}

/** Proves presence only: an object may have been edited or deleted, and the lists may lag. Search lags more. */
export async function lookOnGitHub(lookup: GitHubLookup, sought: Sought, options: LookOptions): Promise<Finding> {
  if (!/^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(lookup.repo))
    throw new Error(`${lookup.repo} is not the name of a repository`);
  const list = listOf(lookup.object, sought);
  let url = new URL(`${lookup.api.replace(/\/$/, "")}/repos/${lookup.repo}/${list.path}`);
  url.search = new URLSearchParams({ ...list.query, per_page: "100" }).toString();
  const token = await gitHubToken(url, options);
  const headers = { accept: "application/vnd.github+json", ...(token && { authorization: `Bearer ${token}` }) };

  for (let page = 1; page <= MOST_PAGES; page++) {
    const answer = await getJson(url, headers, options);
    if (answer.status !== 200 || !Array.isArray(answer.json)) throw new Error(refusalOf(answer, token !== undefined));
    const earliest = Math.floor((sought.attemptedAt + skewOf(answer)) / 1000) * 1000;
    const recent = answer.json.map(asObject).filter((item) => Date.parse(asString(item.created_at)) >= earliest);
    const found = recent.find(list.matches);
    if (found) return { is: "present", receipt: asString(found.html_url ?? found.url) };
    const next = /<([^<>]+)>; rel="next"/.exec(String(answer.headers.link))?.[1];
    if (!next || (list.isNewestFirst && recent.length < answer.json.length)) {
      return {
        is: "unsure",
        reason: `GitHub lists no such ${lookup.object.type} since the attempt, which is no proof`,
      };
    }
    url = withinOrigin(next, url);
  }
  return { is: "unsure", reason: `it is not on the first ${MOST_PAGES} pages of GitHub's list` };
}

function listOf(object: GitHubLookup["object"], { attemptedAt }: Sought): List {
  switch (object.type) {
    case "issue":
      return {
        path: "issues",
        query: { state: "all", sort: "created", direction: "desc" },
        isNewestFirst: true,
        matches: (item) => !item.pull_request && hashOfProse(asString(item.title)) === object.titleHash,
      };
    case "comment":
      return {
        path: `issues/${object.issue}/comments`,
        query: { since: new Date(attemptedAt - SINCE_MARGIN_MS).toISOString().replace(/\.\d+Z$/, "Z") },
        isNewestFirst: false,
        matches: (item) => hashOfProse(asString(item.body)) === object.bodyHash,
      };
    case "deployment":
      return {
        path: "deployments",
        query: { ref: object.ref, environment: object.environment },
        isNewestFirst: true,
        matches: (item) => item.ref === object.ref && item.environment === object.environment,
      };
  }
}

/** How far GitHub's clock is ahead of ours. `Date` has whole seconds, so clocks that may agree are taken to. */
function skewOf({ headers, sentAt, answeredAt }: Answer): number {
  const date = Date.parse(String(headers.date));
  const [least, most] = [date - answeredAt, date + 1000 - sentAt];
  return least > 0 || most < 0 ? least : 0;
}

function refusalOf({ status, headers, json }: Answer, hadToken: boolean): string {
  const isLimited = headers["x-ratelimit-remaining"] === "0" || headers["retry-after"] !== undefined;
  const why = isLimited ? "its rate limit is reached" : asString(asObject(json).message) || "not a list";
  return `GitHub answered ${status}: ${why}${hadToken ? "" : " (found no token for this host)"}`;
}
