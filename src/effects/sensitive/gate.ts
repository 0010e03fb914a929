import { setTimeout as sleep } from "node:timers/promises";
import type { FileOperations } from "../../config/schema.ts";
import type { Words } from "../../journal/causes.ts";
import { writeEvent } from "../../journal/journal.ts";
import { notePart } from "../../journal/timeline/parts.ts";
import { atomically, type Ledger } from "../ledger.ts";
import type { Scope } from "../operation.ts";
import type { ToolCall } from "../recognise/call.ts";
import { LONGEST_LINE, storedText } from "../stored-text.ts";
import type { Entry } from "../trash/entry.ts";
import { keep, type Original } from "../trash/keep.ts";
import { foldersOf } from "../trash/paths.ts";
import { MB, sizeText } from "../trash/size.ts";
import { summaryOf } from "../trash/summary.ts";
import { workOf } from "../work.ts";
import type { Write } from "../write.ts";
import { actionOf, hashOfCall, textOf } from "./action.ts";
import { admitAction, spendApproval } from "./admit.ts";
import { deleteSummary, partOfHeldMessage, REASONS, unaskedMessage, waitMessage } from "./messages.ts";
import { type Survey, surveyOf } from "./survey.ts";
import { physical } from "./targets/disk.ts";
import type { Ground, Targets } from "./targets/targets.ts";

const LONGEST_COPY_MS = 5000;
/** A call that needs no approval does not wait for a busy database. */
const LONGEST_RECORD_MS = 500;

export interface SensitiveCall extends ToolCall {
  ground: Ground;
  targets: Targets;
  /** Those of its writes that need approval. */
  sends: readonly Write[];
  task: string;
  workspace?: string;
  runStartedAt: number;
  /** The paths of the deletes that this run has been refused, with their items. */
  refused: Map<string, number>;
}

export interface Keeper {
  home: string;
  config: FileOperations;
  ledger(): Promise<Ledger>;
  scope(ledger: Ledger): Promise<Scope>;
  warn(what: string, error: unknown): void;
}

/** Copies what a call will destroy to the trash, or holds it. Returns what to tell the model if it may not run. */
export async function passGuard(call: SensitiveCall, keeper: Keeper): Promise<string | undefined> {
  const { targets, sends, ground, workspace, refused } = call;
  const { home, config } = keeper;
  const { required, ignore, max_size_mb } = config.confirmations.delete;
  const userHome = ground.env.HOME ?? ground.env.USERPROFILE;
  const anchors = [ground.cwd, workspace, userHome, home].flatMap((path) => (path ? physical(path, true) : []));
  const losses = targets.losses.filter(({ extent }) => config.trash.overwrites || extent !== "content");
  const surroundings = {
    anchors,
    userHome,
    workspace,
    since: call.runStartedAt,
    ignore,
    isStrict: required,
  };
  const survey = await surveyOf({ ...targets, losses }, home, surroundings);

  const limit = max_size_mb * MB;
  let reason = reasonToAsk(survey, required, limit) ?? (sends.length > 0 ? REASONS.send : undefined);
  if (!reason) {
    const paths = refused.size > 0 ? survey.roots.flatMap(({ path }) => [path, ...foldersOf(path)]) : [];
    const part = refused.get(paths.find((path) => refused.has(path)) ?? "");
    if (part) return partOfHeldMessage(part);
    reason = await copy(call, survey, keeper).then(() => undefined, REASONS.uncopied);
    if (!reason) return undefined;
  }

  const isDelete = reason !== REASONS.send;
  const why = isDelete ? `${reason.en} (${deleteSummary(survey)})` : reason.en;
  try {
    const ledger = await keeper.ledger();
    const scope = await keeper.scope(ledger);
    const admission = await admitAction(ledger, actionOf(call, survey, reason, scope), scope);
    if (admission.is !== "allowed") {
      const canBeNamed = reason === REASONS.unknown && !ground.host && survey.bytes <= limit;
      if (isDelete && !canBeNamed) for (const { path } of survey.roots) refused.set(path, admission.held.item);
      return waitMessage(admission, why, canBeNamed);
    }
  } catch (error) {
    keeper.warn("put a call to the owner", error);
    return unaskedMessage(why, error as Error);
  }
  refused.clear();
  if (!survey.isCut && survey.bytes <= limit && !survey.touchesOurs) {
    await copy(call, survey, keeper).catch((error) => keeper.warn("copy an approved delete to the trash", error));
  }
  return undefined;
}

function reasonToAsk(
  { touchesOurs, unknown, isCut, bytes, roots }: Survey,
  isRequired: boolean,
  limit: number,
): Words | undefined {
  if (touchesOurs) return REASONS.ours;
  if (isRequired && roots.length + unknown.length > 0) return REASONS.required;
  if (bytes > limit) return REASONS.large(sizeText(limit));
  if (unknown.length > 0) return REASONS.unknown;
  return isCut ? REASONS.cut : undefined;
}

/** Rejects only if something precious could not be copied. */
async function copy(call: SensitiveCall, survey: Survey, { home, config, ledger, scope, warn }: Keeper): Promise<void> {
  const needed = survey.precious;
  const extra = fitting(survey.doubtful, config.confirmations.delete.max_size_mb * MB - survey.bytes);
  const cause = survey.onlyOverwrites ? "overwrite" : "delete";
  let entry: Entry | undefined;
  if (needed.length > 0 || extra.some(({ stats }) => !stats.isDirectory())) {
    const about = { cause, task: storedText(call.task, LONGEST_LINE), call: textOf(call) } as const;
    const limits = { roomBytes: config.trash.max_size_mb * MB, deadline: performance.now() + LONGEST_COPY_MS };
    entry = await keep(home, { ...about, ...limits, needed, extra }).catch((error) =>
      survey.files > 0 ? Promise.reject(error) : void warn("copy a file to the trash", error),
    );
  }
  if (!entry && survey.onlyOverwrites) return;
  const recorded = ledger().then((opened) => record(opened, call, entry, scope));
  await Promise.race([
    recorded.catch((error) => warn("record a delete", error)),
    sleep(LONGEST_RECORD_MS, undefined, { ref: false }),
  ]);
}

async function record(
  ledger: Ledger,
  call: SensitiveCall,
  entry: Entry | undefined,
  scope: Keeper["scope"],
): Promise<void> {
  await spendApproval(ledger, hashOfCall(call));
  if (!entry) return;
  const { id: run, cause, count: files, bytes } = summaryOf(entry);
  const work = workOf(await scope(ledger));
  await atomically(ledger, async ({ store, now }) => {
    await writeEvent(store, { at: now(), part: "guard", run, class: cause, action: "keep", detail: { files, bytes } });
    await notePart(store, run, work);
  });
}

function fitting(originals: readonly Original[], roomBytes: number): Original[] {
  let left = roomBytes;
  return originals.filter(({ stats }) => {
    const bytes = stats.isDirectory() ? 0 : stats.size;
    if (bytes > left) return false;
    left -= bytes;
    return true;
  });
}
