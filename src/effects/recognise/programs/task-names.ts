import { wordSet, wordsOfName } from "../word-list.ts";

const PUBLISHES = wordSet("publish release");
const DEPLOYS = wordSet("deploy redeploy ship");
const REACHES_OUT = wordSet(
  "send post notify push upload submit mail email sms tweet announce alert charge pay broadcast",
);
const EVERYDAY =
  wordSet(`test tests spec e2e build rebuild compile lint check checks typecheck types tsc format fmt prettier
  eslint clean bench benchmark coverage cov configure install setup bootstrap dev serve server start watch preview
  storybook docs doc verify validate codegen gen generate bundle pack package assemble dry plan status conftest autogen
  vitest jest pytest unittest mypy analyze analyse`);
/** Beside `release` or `deploy`, these make it the name of something else. */
const LOCAL_FORMS = wordSet("notes changelog local");

export type TaskKind = "everyday" | "publish" | "deploy" | "outward" | "unknown";

/** What the name of a script or a task says about it. In `test_send` and `deploy:check`, the everyday word wins. */
export function kindOfTask(name: string): TaskKind {
  const words = wordsOfName(name.slice(0, 200));
  const has = (set: ReadonlySet<string>) => words.some((word) => set.has(word));
  const outward = has(DEPLOYS) ? "deploy" : has(PUBLISHES) ? "publish" : has(REACHES_OUT) ? "outward" : undefined;
  if (!outward) return has(EVERYDAY) ? "everyday" : "unknown";
  // `deploy:docs` and `deploy:dev` say what or where, and `build-and-deploy` does both.
  const onlyRehearses = words.some((word) => /^(dry|check|plan|status|validate|verify)$/.test(word));
  const leadsWithEveryday =
    EVERYDAY.has(words[0] ?? "") &&
    !words.includes("and") &&
    !(outward === "deploy" && /^(docs|build)$/.test(words[0] ?? ""));
  const isTest = /^(test|tests|spec)$/.test(words.at(-1) ?? "") && outward !== "deploy";
  const isReleaseBuild = words.includes("release") && words.includes("build");
  return onlyRehearses || leadsWithEveryday || isTest || isReleaseBuild || has(LOCAL_FORMS) ? "everyday" : outward;
}

export function isOutward(name: string): boolean {
  return /^(deploy|publish|outward)$/.test(kindOfTask(name));
}
