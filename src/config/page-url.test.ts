import { expect, test } from "vitest";
import { pageUrl } from "./page-url.ts";
import { configSchema } from "./schema.ts";

test.for([
  [{}, "http://127.0.0.1:18740"],
  [{ relay: { host: "[::0]" } }, "http://127.0.0.1:18740"],
  [{ relay: { host: "fd00::1", port: 1 } }, "http://[fd00::1]:1"],
  [{ relay: { host: "Nas.Local" } }, "http://nas.local:18740"],
  [{ web: { url: "https://a.example/mend/_clawmend" } }, "https://a.example/mend"],
])("with %j the page is under %s", ([settings, base]) => {
  expect(pageUrl(configSchema.parse(settings))).toBe(`${base}/_clawmend/`);
});

test.for([
  { relay: { host: "10.0.0.1:80" } },
  { relay: { host: "http://nas" } },
  { web: { url: "https://ann:secret@a.example" } },
  { web: { url: "https://a.example/?a=b" } },
])("%j is refused", (settings) => {
  expect(configSchema.safeParse(settings).success).toBe(false);
});
