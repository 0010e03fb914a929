import type { Words } from "../../journal/causes.ts";
import { asString } from "../../protocols/json.ts";
import { hashOf } from "../hash.ts";
import type { Scope } from "../operation.ts";
import type { ToolCall } from "../recognise/call.ts";
import { canonicalJson } from "../recognise/canonical.ts";
import { LONGEST_CALL, LONGEST_LINE, storedText } from "../stored-text.ts";
import type { SensitiveCall } from "./gate.ts";
import type { Action } from "./held.ts";
import { deleteEvidence, REASONS } from "./messages.ts";
import type { Survey } from "./survey.ts";

/** The call as the owner is asked about it, and as an approval is bound to it. */
export function actionOf(call: SensitiveCall, survey: Survey, reason: Words, scope: Scope): Action {
  const { files, bytes, isCut, unknown } = survey;
  const kind = reason === REASONS.send ? "send" : "delete";
  const roots = [...survey.roots.map(({ path }) => path), ...unknown].map((path) => hashOf(path).slice(0, 10));
  const sentTo = call.sends.map(({ target }) => target);
  // Two unknown targets may be spelt alike, so only the very same call counts as the same.
  const aim =
    kind === "send"
      ? [scope.id, sentTo]
      : unknown.length > 0 || roots.length === 0
        ? hashOfCall(call)
        : [roots, sentTo];
  const effect = call.sends.map(({ intent, target }) => `${intent} ${target}`).join(", ");
  return {
    kind,
    call: hashOfCall(call),
    aim: hashOf(JSON.stringify(aim)),
    footprint: { roots, files, bytes, isCut },
    evidence: {
      task: storedText(scope.task, LONGEST_LINE),
      ...(effect && { effect: storedText(effect, LONGEST_LINE) }),
      call: textOf(call),
      reason: reason[scope.language],
      ...(kind === "delete" && deleteEvidence(survey, scope.language)),
    },
  };
}

/** Without what only says how long to wait for it. */
export function hashOfCall({ tool, params, ground, sends }: SensitiveCall): string {
  const { command, workdir, env, node } = params;
  const sent = sends.map(({ intent, target, payload }) => [intent, target, payload]);
  const given =
    tool === "exec"
      ? { command: asString(command).trim(), workdir: workdir || "", env: env || {}, node: node || "" }
      : sent.length > 0
        ? {}
        : params;
  return hashOf(canonicalJson([tool, given, sent, ground.cwd ?? "", ground.host ?? ""]));
}

export function textOf({ tool, params }: ToolCall): string {
  const { command, workdir, path, input } = params;
  if (tool === "exec")
    return storedText(asString(command) + (workdir ? `\n# workdir: ${asString(workdir)}` : ""), LONGEST_CALL);
  // Not as JSON, whose escapes would hide a secret in a patch from the redaction.
  const plain = tool === "write" ? path : tool === "apply_patch" ? (input ?? command) : undefined;
  return storedText(`${tool} ${asString(plain) || JSON.stringify(params)}`, LONGEST_CALL);
}
