import { expect, test } from "vitest";
import { rulesOf, writesOf, writesOfTool } from "../../../test/support/recognising.ts";

const rules = rulesOf({ command: "lamp *" }, { tool: "lamp_*" });

test.each([
  ["curl -d entity_id=a ha.test/api/services/light/turn_on", true],
  ["curl -XPOST prom.test/-/reload", true],
  ["curl -XPOST cdn.test/zones/1/purge_cache?all=1", true],
  ["curl -XPOST cloud.test/v1/jobs/send-mail:pause", true],
  [`curl --json '{"query":"mutation { lockIssue(id: 1) { id } }"}' x.test/graphql`, true],
  ["aws ec2 stop-instances --instance-ids i-1", true],
  ["aws cloudfront create-invalidation --distribution-id a", true],
  ["gh codespace stop -c a", true],
  ["glab issue close 1", true],
  ["lamp toggle", true],
  ["lamp blink", undefined],
  ["curl -d a=1 x.test/sync/messages", undefined],
  ["curl -d a=1 x.test/send-reset-mail", undefined],
])("%s is replaceable: %s", (command, expected) => {
  expect(writesOf(command, { rules }).map(({ replaceable }) => replaceable)).toEqual([expected]);
});

test.each([
  ["cdn__purge_cache", {}, true],
  ["ci__trigger_sync", {}, true],
  ["ops__service", { action: "stop" }, true],
  ["lamp_start", {}, true],
  ["auth__create_refresh_token", {}, undefined],
])("the tool %s with %j is replaceable: %s", (tool, params, expected) => {
  expect(writesOfTool(tool, params, { rules }).map(({ replaceable }) => replaceable)).toEqual([expected]);
});
