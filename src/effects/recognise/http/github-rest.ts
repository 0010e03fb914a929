import { asString, type JsonObject } from "../../../protocols/json.ts";
import { hashOfProse } from "../../hash.ts";
import type { GitHubLookup } from "../../lookups/lookup.ts";
import type { Address } from "./address.ts";
import { hasExpansion } from "./options.ts";

export interface GitHubRequest {
  address: Address;
  fields: JsonObject;
  lookup?: GitHubLookup;
}

const REPO_PATH = /^(\/api\/v3)?\/repos\/([^/]+\/[^/]+)(.*)$/s;
const PROSE_FIELDS = ["title", "body"];
const SET_FIELDS = ["labels", "assignees"];

/** A request to a repository, in one form whichever program makes it. Undefined for any other request. */
export function asGitHubRequest(
  method: string,
  address: Address,
  given: JsonObject,
  known: boolean,
): GitHubRequest | undefined {
  const [, base = "", spelledRepo, rest = ""] = REPO_PATH.exec(address.path) ?? [];
  if (!spelledRepo || !(base || /^api\.(github\.com|github\.localhost|[\w-]+\.ghe\.com)$/.test(address.host)))
    return undefined;
  const repo = hasExpansion(spelledRepo) ? spelledRepo : spelledRepo.toLowerCase();
  const fields = method === "POST" ? plainFields(rest, given) : given;
  const text = (name: string) => {
    const value = asString(fields[name]);
    return known || !hasExpansion(value) ? value : "";
  };
  const isPlaced = method === "POST" && address.host !== "" && /^[\w.-]+\/[\w.-]+$/.test(repo);
  const object = isPlaced ? createdObject(rest, text) : undefined;
  return {
    address: { ...address, path: `${base}/repos/${repo}${rest}` },
    fields,
    lookup: object && { kind: "github", api: address.origin + base, repo, object },
  };
}

function plainFields(rest: string, given: JsonObject): JsonObject {
  const entries = Object.entries(given).flatMap(([name, value]): [string, unknown][] => {
    const isProse = PROSE_FIELDS.includes(name) && typeof value === "string";
    const isSet = SET_FIELDS.includes(name) && Array.isArray(value);
    const plain = isProse ? value.replaceAll("\r\n", "\n").trim() : isSet ? value.toSorted() : value;
    return plain === "" || (isSet && value.length === 0) ? [] : [[name, plain]];
  });
  return { ...(rest === "/deployments" && { environment: "production" }), ...Object.fromEntries(entries) };
}

function createdObject(rest: string, text: (field: string) => string): GitHubLookup["object"] | undefined {
  const issue = /^\/issues\/(\d+)\/comments$/.exec(rest)?.[1];
  if (issue && text("body")) return { type: "comment", issue: Number(issue), bodyHash: hashOfProse(text("body")) };
  if (rest === "/issues" && text("title")) return { type: "issue", titleHash: hashOfProse(text("title")) };
  if (rest !== "/deployments" || !text("ref") || !text("environment")) return undefined;
  return { type: "deployment", ref: text("ref"), environment: text("environment") };
}
