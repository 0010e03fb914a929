import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Each pair is a text or pattern that is in the config, and what replaces it. */
const replacing =
  (...pairs) =>
  async ({ configFile }) => {
    let text = readFileSync(configFile, "utf8");
    for (let at = 0; at < pairs.length; at += 2) {
      if (text === text.replace(pairs[at], "\0")) throw new Error(`${pairs[at]} is not in the config`);
      text = text.replace(pairs[at], pairs[at + 1]);
    }
    writeFileSync(configFile, text);
  };
const rewriting =
  (change) =>
  async ({ configFile }) =>
    writeFileSync(configFile, change(readFileSync(configFile, "utf8")));
const adding = (member, ...more) => replacing('"gateway": {', `${member},\n  "gateway": {`, ...more);
const AGENTS = '"agents": {';
const agents = (entries) => [AGENTS, `${AGENTS}\n    "entries": ${entries},`];
const telegram = (fields) => adding(`"channels": { "telegram": { "botToken": "123456:test", ${fields} } }`);

async function brokenInclude(install) {
  const part = join(install.home, ".openclaw/update.json5");
  writeFileSync(part, "{\n  checkOnStart: False\n}\n", { mode: 0o600 });
  await replacing(/"update": \{[^}]*\}/, '"update": { "$include": "./update.json5" }')(install);
  return () => rmSync(part);
}

async function keyInVariable(install) {
  await replacing('"test-key"', () => '"$\u007bMOCK_KEY}"')(install);
  return () => rmSync(join(install.home, ".openclaw/.env"), { force: true });
}

const sharedFolder = (install) =>
  replacing(
    ...agents(
      JSON.stringify({
        main: { default: true },
        work: { agentDir: join(install.home, ".openclaw/agents/main/agent") },
      }),
    ),
  )(install);

const fault = (name, id, cause, rest = {}) => ({ name, case: id, outcome: "repaired", running: false, cause, ...rest });
const ruin = (name, id, cause) => fault(name, id, cause, { losesEdits: true });

export const FAULTS = [
  fault("a missing comma", "config-syntax", replacing('"local",', '"local"')),
  fault("smart quotes and full-width punctuation", "config-syntax", replacing('"mode": "local",', "“mode”：“local”，")),
  fault("a missing brace", "config-syntax", replacing(/("token": "test"\s*)\}/, "$1")),
  fault(
    "a pasted code fence",
    "config-syntax",
    rewriting((text) => `\`\`\`json\n${text}\n\`\`\`\n`),
  ),
  fault("Python's False in an included file", "config-syntax", brokenInclude),
  fault(
    "saved as UTF-16",
    "config-encoding",
    rewriting((text) => Buffer.from(`\ufeff${text}`, "utf16le")),
  ),
  fault("a misspelt key", "config-unknown-key", replacing('"baseUrl"', '"base_ulr"')),
  fault("an unknown key", "config-unknown-key", adding('"wallpaper": "red"')),
  fault("a retired key", "config-unknown-key", adding('"memorySearch": { "enabled": true }')),
  fault("a port in quotes", "config-wrong-type", replacing(/"port": (\d+)/, '"port": "$1"')),
  fault("a misspelt choice", "config-bad-value", replacing('"loopback"', '"loopbak"')),
  fault(
    "a sandbox mode with no reading",
    "config-bad-value",
    replacing('"defaults": {', '"defaults": { "sandbox": { "mode": "strict" },'),
    { outcome: "review" },
  ),
  fault("no gateway.mode", "config-gateway-mode", replacing('"mode": "local",', "")),
  fault("a misspelt provider in the default model", "config-model-name", replacing('"mock/m"', '"mokc/m"')),
  fault("no default model", "config-model-missing", replacing('"model": "mock/m",', "")),
  fault("a key in a variable that is not set", "config-variable-missing", keyInVariable),
  fault("a channel's allow list as a string", "channel-invalid", telegram('"enabled": false, "allowFrom": "1001"')),
  fault("a channel's restriction with no reading", "channel-invalid", telegram('"onlyUsers": ["1001"]')),
  fault("two agents in one folder", "agent-dir-shared", sharedFolder),
  fault("a misspelt key in an agent", "agent-entry-invalid", replacing(...agents('{ "main": { "nmae": "Main" } }'))),
  fault(
    "a binding to a misspelt agent",
    "agent-binding-unknown",
    adding('"bindings": [{ "agentId": "mian", "match": { "channel": "telegram" } }]', ...agents('{ "main": {} }')),
  ),
  fault("a plugin's path that is gone", "plugin-path-gone", replacing('"paths": [', '"paths": ["~/gone-plugin", ')),
  ruin(
    "an empty config",
    "config-ruined",
    rewriting(() => ""),
  ),
  ruin(
    "a truncated config",
    "config-ruined",
    rewriting((text) => text.slice(0, text.length / 2)),
  ),
  ruin("a deleted config", "config-missing", async ({ configFile }) => rmSync(configFile)),
];
