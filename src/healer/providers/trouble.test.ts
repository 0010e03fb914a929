import { expect, test } from "vitest";
import { redact } from "../../journal/redact.ts";
import { factsOf } from "./facts.ts";
import { WORDS } from "./trouble.ts";

const url = new URL("https://me:hunter2@api.test/hunter2/v1?key=hunter2");
const standing = {
  model: "p/m",
  endpoint: { id: "p", url, install: { userHome: "/nowhere", stateDir: "/home/me/.openclaw" } },
};
const proxy = { url: "http://me:hunter2@proxy.test:3128", setting: "HTTPS_PROXY" };

test.for(["models.providers.p.apiKey", "OPENAI_API_KEY", "p:default"])(
  "no text holds a secret of an address, or loses a word to redaction, with the key in %s",
  (place) => {
    const facts = factsOf(standing, { seen: "HTTP 401", place, proxy });
    const texts = Object.values(WORDS).flatMap(({ detail, advice }) => [detail(facts), advice(facts)]);
    for (const text of texts.flatMap(Object.values)) {
      expect(text).not.toMatch(/hunter2|undefined/);
      expect(redact(text)).toBe(text);
    }
  },
);
