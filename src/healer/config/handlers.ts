import { accessSync, constants, existsSync, mkdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { redactWith } from "../../journal/redact.ts";
import { assertWritable, changedFiles, writeAll } from "../../openclaw/config/write.ts";
import { ownBackupChanges } from "../../openclaw/setup/own-backups.ts";
import { Refusal } from "../../system/refusal.ts";
import { MINUTE_MS } from "../../system/time.ts";
import { writeWhole } from "../../system/write-whole.ts";
import type { Action } from "../actions/action.ts";
import type { Handler, Keeper } from "../actions/handler.ts";
import type { Patient } from "../patient.ts";
import { wideningOf } from "./access.ts";
import { backgroundOf, isReadOnly } from "./chart.ts";
import { type EditAction, edited } from "./edits.ts";
import { type ConfigFile, configFiles, stampOf } from "./files.ts";
import { schemaOf } from "./oracle.ts";
import { bestRestore, isBlank } from "./restore.ts";
import { punctuated, restored } from "./rewrite.ts";
import { isGood } from "./snapshots.ts";

type Name = Extract<Action["do"], `config.${string}` | "doctor">;

const DOCTOR_MS = 10 * MINUTE_MS;

export const CONFIG_HANDLERS: { [Each in Name]: Handler<Each> } = {
  "config.set": edit,
  "config.remove": edit,
  "config.move": edit,

  async "config.punctuate"(action, patient, keep) {
    assertMayWrite(patient);
    const { was, text } = punctuated(patient, action);
    replace(was, text, keep);
  },

  async "config.restore"(action, patient, keep) {
    assertMayWrite(patient);
    const { files, texts, config } = restored(patient, action);
    if (!(await isGood(patient, config)))
      throw new Refusal("OpenClaw would refuse that snapshot too.", "OpenClaw 同样不会接受该快照。");
    // Over a ruined file the newest good snapshot is what was in force.
    const inForce =
      patient.config && !isBlank(patient.config.data) ? patient.config : (await bestRestore(patient))?.config;
    if (inForce) await assertNoWider(patient, inForce.data, config.data);
    // The root comes last, so that it never includes a file that is not there yet.
    for (const was of files.toReversed()) {
      if (was.bytes.length > 0) writeWhole(`${was.file}.broken-${stampOf(was.bytes)}`, was.bytes, { mode: 0o600 });
      replace(was, texts.get(was.file) as string, keep);
    }
  },

  async "config.variable"(action, patient, keep) {
    assertMayWrite(patient);
    await (await import("./moved-key.ts")).setMovedKey(action, patient, keep);
  },

  async doctor(_, patient, keep) {
    assertMayWrite(patient);
    const { install, openclaw, env } = patient;
    if (!openclaw) throw new Refusal("OpenClaw was not found.", "未找到 OpenClaw。");
    const [{ execa }, { snapshotDatabases }] = await Promise.all([import("execa"), import("../storage/snapshots.ts")]);
    await snapshotDatabases(patient);
    const backups = [".bak", ".last-good"].map((suffix) => install.configFile + suffix);
    for (const file of [...configFiles(install.configFile).map((one) => one.file), ...backups]) keep.copy(file);
    const result = await execa(
      openclaw.node ?? process.execPath,
      [openclaw.entry, "doctor", "--fix", "--non-interactive"],
      {
        env: {
          ...env,
          OPENCLAW_PROFILE: install.profile,
          OPENCLAW_STATE_DIR: install.stateDir,
          OPENCLAW_CONFIG_PATH: install.configFile,
        },
        extendEnv: false,
        stdin: "ignore",
        timeout: DOCTOR_MS,
        all: true,
        reject: false,
      },
    );
    if (!result.failed) return;
    const output = redactWith(patient.gatewayEnv, result.all ?? "")
      .trim()
      .slice(-500);
    throw new Refusal(`doctor failed: ${output}`, `doctor 运行失败：${output}`);
  },
};

async function edit(action: EditAction, patient: Patient, keep: Keeper): Promise<void> {
  assertMayWrite(patient);
  const { config } = patient;
  if (!config) throw new Refusal("The config cannot be read, so it cannot be edited.", "配置无法读取，因此无法修改。");
  const result = edited(config, action);
  await assertNoWider(patient, config.data, result.data);
  const own = changedFiles(config.texts, result.texts);
  const changes = [...own, ...ownBackupChanges(own.find(({ file }) => file === config.root))];
  assertWritable(changes);
  for (const { file } of changes) keep.copy(file);
  writeAll(changes);
}

async function assertNoWider(patient: Patient, before: Record<string, unknown>, after: unknown): Promise<void> {
  const reasonBy = async (schema?: Awaited<ReturnType<typeof schemaOf>>) =>
    wideningOf(before, after, backgroundOf(patient, schema));
  // The schema takes a second to load, and can only acquit.
  const reason = (await reasonBy()) && (await reasonBy(await schemaOf(patient, before)));
  if (!reason) return;
  throw new Refusal(
    `Refused: ${reason.en}. Nothing was changed. Edit the file yourself if you want that.`,
    `已拒绝：${reason.zh}。未做任何更改。如确有需要，请自行修改文件。`,
  );
}

export function assertMayWrite(patient: Patient): void {
  if (isReadOnly(patient)) {
    throw new Refusal(
      "OpenClaw's config is marked read-only (OPENCLAW_CONFIG_READONLY or OPENCLAW_NIX_MODE). Nothing was changed.",
      "OpenClaw 的配置已标记为只读（OPENCLAW_CONFIG_READONLY 或 OPENCLAW_NIX_MODE）。未做任何更改。",
    );
  }
}

/** The library follows symlinks and keeps the mode and owner. */
function replace({ file, state, bytes }: ConfigFile, text: string, keep: Keeper): void {
  const isAsSeen = state === "missing" ? !existsSync(file) : readFileSync(file).equals(bytes);
  if (!isAsSeen)
    throw new Refusal(`${file} was edited meanwhile. Nothing was changed.`, `${file} 在此期间被修改过。未做任何更改。`);
  if (state !== "missing") for (const path of [file, dirname(realpathSync(file))]) accessSync(path, constants.W_OK);
  const target = state === "missing" ? targetOf(file) : file;
  keep.copy(target);
  if (state === "missing") mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  writeWhole(target, text, state === "missing" ? { mode: 0o600 } : {});
}

/** A link whose file is gone stays a link. */
function targetOf(file: string): string {
  try {
    return resolve(dirname(file), readlinkSync(file));
  } catch {
    return file;
  }
}
