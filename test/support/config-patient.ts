import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import JSON5 from "json5";
import { CONFIG_HANDLERS } from "../../src/healer/config/handlers.ts";
import { probeConfig } from "../../src/healer/config/probe.ts";
import { saveGoodConfig } from "../../src/healer/config/snapshots.ts";
import { examine } from "../../src/healer/patient.ts";

const root = join(import.meta.dirname, "../../e2e/node_modules/openclaw");
export const OPENCLAW = existsSync(root) ? { root, version: "test", entry: join(root, "openclaw.mjs") } : undefined;

export const SAMPLE = `// 我的配置，请勿分享
{
  gateway: {
    mode: "local",
    port: 18790, // not the default
    bind: "loopback",
    auth: { mode: "token", token: "gateway-secret" },
  },
  models: {
    providers: {
      acme: {
        // bought in May
        baseUrl: "http://127.0.0.1:9100/v1",
        apiKey: "provider-secret",
        api: "openai-completions",
        models: [
          { id: "falcon-large", name: "Falcon", reasoning: false, contextWindow: 128000 },
        ],
      },
    },
  },
  /* who answers */
  agents: {
    defaults: {
      model: { primary: "acme/falcon-large" },
      heartbeat: { every: "30m", prompt: "他说：“你好，世界”；别改{这里}" },
    },
  },
  tools: {
    deny: ["browser", "canvas"],
  },
  channels: {
    telegram: {
      enabled: true,
      botToken: "123456:bot-secret",
      dmPolicy: "allowlist",
      allowFrom: ["1001"],
    },
  },
}
`;

/** An install that is only files. Its config is judged by the real OpenClaw, unless another is given. */
export function configPatient(openclaw = OPENCLAW) {
  const userHome = mkdtempSync(join(tmpdir(), "clawmend-config-"));
  const stateDir = join(userHome, ".openclaw");
  const file = join(stateDir, "openclaw.json");
  const home = join(userHome, ".clawmend");
  const ward = { home, install: { userHome, stateDir, configFile: file }, settings: {}, env: { HOME: userHome } };
  const patient = () => ({ ...examine(ward), openclaw });
  const read = (name = file) => readFileSync(name, "utf8");
  const probe = () => probeConfig(patient());

  async function apply(...actions) {
    for (const action of actions) await CONFIG_HANDLERS[action.do](action, patient(), { copy() {} });
  }

  /** Starts afresh with this content, after a snapshot of `earlier` if there is one. */
  async function write(content, earlier) {
    for (const folder of [stateDir, join(home, "good-configs")]) rmSync(folder, { recursive: true, force: true });
    mkdirSync(stateDir);
    if (earlier) {
      writeFileSync(file, earlier);
      await saveGoodConfig(patient());
    }
    writeFileSync(file, content, { mode: 0o600 });
  }

  /** Makes every repair that needs no asking, and returns the findings that remain. */
  async function heal() {
    for (let round = 0; round < 20; round++) {
      const findings = await probe();
      const fix = findings.flatMap((one) => (one.isWarning ? [] : one.fixes)).find(({ needsOwner }) => !needsOwner);
      if (!fix) return findings;
      await apply(...fix.actions);
    }
    throw new Error(`The repairs do not end:\n${read()}`);
  }

  const remove = () => rmSync(userHome, { recursive: true, force: true });
  return { ward, stateDir, file, patient, read, data: () => JSON5.parse(read()), write, probe, apply, heal, remove };
}

/** Each pair is a text that is there, and what replaces it. */
export function changed(text, ...pairs) {
  for (let at = 0; at < pairs.length; at += 2) {
    if (!text.includes(pairs[at])) throw new Error(`${pairs[at]} is not in the text`);
    text = text.replace(pairs[at], () => pairs[at + 1]);
  }
  return text;
}
