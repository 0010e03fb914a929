import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { examine } from "../../src/healer/patient.ts";
import { findInstall } from "../../src/openclaw/install.ts";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export const words = (text) => ({ en: text, zh: text });

export const finding = (more = {}) => ({
  case: "config-syntax",
  category: "config",
  subject: "openclaw.json",
  detail: words("It does not parse"),
  fixes: [],
  ...more,
});

export const failure = (more = {}) => ({
  id: "h1",
  at: 0,
  trigger: "owner",
  status: "unrepaired",
  repairs: [],
  offers: [],
  remaining: [finding()],
  ...more,
});

/** An install in a home of its own. `files` are by their path in it; those in `bin/` are programs on the PATH. */
export function patientWith(config, files = {}, variables = {}, healer = {}, homeName = "home") {
  const root = mkdtempSync(join(tmpdir(), "clawmend-escalation-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const HOME = join(root, homeName);
  for (const [name, content] of Object.entries({ ".openclaw/openclaw.json": config, ...files })) {
    mkdirSync(dirname(join(HOME, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(HOME, name), content, { mode: name.startsWith("bin/") ? 0o700 : 0o600 });
  }
  const env = { HOME, PATH: `${join(HOME, "bin")}:/usr/bin:/bin`, ...variables };
  const settings = configSchema.parse({ healer }).healer;
  return examine({ home: join(HOME, ".clawmend"), install: findInstall(undefined, env), settings, env });
}
