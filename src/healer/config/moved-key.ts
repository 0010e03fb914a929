// The owner has put a variable in place of a provider's key, and has yet to set it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { attempt } from "../../openclaw/attempt.ts";
import { leavesOf, valueAt } from "../../openclaw/config/path.ts";
import { variablesIn } from "../../openclaw/config/variables.ts";
import { environmentFiles } from "../../openclaw/environment.ts";
import { readSettings } from "../../openclaw/settings.ts";
import { asString } from "../../protocols/json.ts";
import { Refusal } from "../../system/refusal.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Handler } from "../actions/handler.ts";
import type { Fix } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { manifestsOf } from "../providers/manifests.ts";
import { earlierConfig } from "./snapshots.ts";
import { decode } from "./syntax/decode.ts";

/** Any other name may steer a program. */
const NAMES_KEY = /^(?!OPENCLAW_)\w+_(?:KEY|TOKEN)$/;
/** Every reader of a `.env` takes it as it stands. In capitals alone, it is itself the name of a variable. */
const PLAIN_KEY = /^(?![A-Z\d_]+$)[\w.~+/=:@-]+$/;
const SHARED = {
  en: "A plugin or a program that the agent runs may read this variable too, and send the key elsewhere.",
  zh: "插件或智能体运行的程序也可能读取该变量，并把密钥发往别处。",
};

export function movedKeyFixes(patient: Patient, variable: string): Fix[] {
  const { config, install } = patient;
  const { provider } = movedKey(patient, variable) ?? {};
  if (!config || !provider) return [];
  const settings = attempt(() => readSettings(config));
  const isItsOwn =
    settings &&
    variable.startsWith(`${provider.toUpperCase().replace(/\W/g, "_")}_`) &&
    !JSON.stringify(manifestsOf({ patient, install, settings })).includes(`"${variable}"`);
  const file = fileOf(patient);
  const summary = {
    en: `Set ${variable} in ${file} to what it has replaced in the config. If you meant a new one, change it there`,
    zh: `在 ${file} 中把 ${variable} 设为它在配置中所替换的值。如果你想换用新的，请在该文件中修改`,
  };
  return [{ summary, actions: [{ do: "config.variable", variable }], needsOwner: isItsOwn ? undefined : SHARED }];
}

/** The action holds no key, since it is recorded and shown. */
export const setMovedKey: Handler<"config.variable"> = async ({ variable }, patient, keep) => {
  const { key } = movedKey(patient, variable) ?? {};
  if (!key) {
    throw new Refusal(
      `${variable} has not replaced a key of the last good config. Nothing was changed.`,
      `${variable} 并未替换上一份可用配置中的密钥。未做任何更改。`,
    );
  }
  const file = fileOf(patient);
  const before = existsSync(file) ? readFileSync(file, "utf8") : "";
  const end = before.includes("\r\n") ? "\r\n" : "\n";
  keep.copy(file);
  writeWhole(file, `${before.replace(/[^\n]$/, `$&${end}`)}${variable}=${key}${end}`, { mode: 0o600 });
};

/** Only from the newest snapshot, since an older key may have been given up, and only for the same address. */
function movedKey(patient: Patient, variable: string): { provider: string; key: string } | undefined {
  const { config, gatewayEnv, install } = patient;
  const [use, ...others] = leavesOf(config?.data).filter(({ value }) => variablesIn(value).includes(variable));
  if (!use || others.length > 0 || use.value !== `\${${variable}}` || !NAMES_KEY.test(variable)) return undefined;
  const [section, list, provider, ...rest] = use.path;
  if (section !== "models" || list !== "providers" || rest.join() !== "apiKey") return undefined;
  if (variable in gatewayEnv || environmentFiles(install).some((file) => isOwnersToEdit(file, variable)))
    return undefined;

  const earlier = earlierConfig(patient)?.data;
  const addressesIn = (data: unknown): unknown[] =>
    leavesOf(valueAt(data, use.path.slice(0, -1)))
      .filter(({ path }) => /url$/i.test(String(path.at(-1))))
      .map(({ value }) => value);
  const key = asString(valueAt(earlier, use.path));
  const isSame = PLAIN_KEY.test(key) && isDeepStrictEqual(addressesIn(earlier), addressesIn(config?.data));
  return isSame ? { provider: String(provider), key } : undefined;
}

/** It has the variable in a comment, or is nothing that a line can be added to. */
function isOwnersToEdit(file: string, variable: string): boolean {
  const read = attempt(() => decode(readFileSync(file)));
  return existsSync(file) && (read?.encoding !== "UTF-8" || read.text.includes(variable));
}

function fileOf({ install }: Patient): string {
  return join(install.stateDir, ".env");
}
