import { expect, test } from "vitest";
import { routerForUpstream } from "./targets.ts";

test.for([
  ["http://host/v1", "/v1/chat/completions", "/v1/chat/completions"],
  ["http://host/v1/", "/v1/models?limit=1", "/v1/models?limit=1"],
  ["http://host", "/v1/messages", "/v1/messages"],
  ["http://host/v1", "/api/chat", "/api/chat"],
  ["http://host/api", "/api/chat", "/api/chat"],
  ["http://host/api/paas/v4", "/v1/chat/completions", "/api/paas/v4/chat/completions"],
  ["http://host/v1beta/openai", "/v1/chat/completions", "/v1beta/openai/chat/completions"],
  ["http://host/anthropic", "/v1/messages", "/anthropic/v1/messages"],
  ["http://host/openai/v1?api-version=2", "/v1/responses", "/openai/v1/responses?api-version=2"],
])("--upstream %s sends %s to %s", ([upstream, url, path]) => {
  expect(routerForUpstream(new URL(upstream))(url)).toMatchObject({ path, target: { origin: "http://host" } });
});
