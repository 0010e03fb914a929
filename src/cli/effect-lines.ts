import { type Operation, shortId } from "../effects/operation.ts";
import type { OperationView } from "../effects/view.ts";
import type { AnyEvent } from "../journal/event.ts";
import { formatEvent } from "../journal/format.ts";
import { oneLine } from "../journal/one-line.ts";
import { answerLines, titleOf } from "../review/format.ts";
import type { ReviewItem } from "../review/item.ts";
import { indented } from "./print.ts";

const LONGEST_EFFECT = 80;
const LONGEST_OUTPUT = 20_000;
const LABEL_WIDTH = 10;

export interface Output {
  text: string;
  stderr: string;
  truncated: boolean;
}

export interface OperationDetails extends OperationView {
  /** Its name, if the store is shared. */
  host: string | null;
  resembles: string | null;
  output: Output | null;
  review: ReviewItem | null;
  history: AnyEvent[];
}

export function tableLines(views: readonly OperationView[]): string[] {
  const heading = ["ID", "CREATED", "STATE", "REVIEW", "EFFECT"];
  const rows = views.map(({ id, shortId, key, createdAt, state, reviewItem, intent, target, call }) => [
    shortId,
    timeOf(createdAt),
    state,
    reviewItem === null ? "" : `#${reviewItem}`,
    oneLine(key === id ? `${intent} ${target}` : `${key}: ${call}`, LONGEST_EFFECT),
  ]);
  const table = [heading, ...rows];
  const widths = heading.map((_, column) => table.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return table.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function detailLines(details: OperationDetails): string[] {
  const { id, key, attempts, attemptedAt, lookup, lastLook, settledBy, output, review } = details;
  const fields = {
    Id: id,
    Key: key !== id && key,
    State: details.state + (settledBy ? ` (by the ${settledBy === "lookup" ? "look-up" : settledBy})` : ""),
    Why: details.reason,
    Receipt: details.receipt,
    Task: details.task,
    Host: details.host,
    Scope: details.scope,
    Effect: `${details.intent} ${details.target}`,
    Call: details.call,
    Earlier: details.resembles,
    Payload: `sha256 ${details.payloadHash}`,
    Attempts: attemptedAt === null ? "none" : `${attempts}, the last at ${timeOf(attemptedAt)}`,
    "Sent key": details.sentKey,
    "Look-up": lookup ? lookup + (lastLook && !settledBy ? `: ${lastLook}` : "") : "none",
  };
  const question = review && [
    titleOf(review, "en"),
    ...answerLines(review, { language: "en", command: "clawmend review" }),
  ];
  return [
    ...Object.entries(fields).flatMap(([label, text]) => (text ? label.padEnd(LABEL_WIDTH) + oneLine(text) : [])),
    ...section("Review", question ?? []),
    ...section(output?.truncated ? "Output (only its start was kept)" : "Output", outputLines(output?.text)),
    ...section("Errors", outputLines(output?.stderr)),
    ...section("History", details.history.map(formatEvent)),
  ];
}

/** Where an operation stands, and what follows from that. */
export function findingLine(operation: Operation, host: string): string {
  const { id, callerKey, state, review } = operation;
  const waits = review ? ` It waits for the owner as review item ${review.id}.` : "";
  return oneLine(`${callerKey ?? shortId(id)} is ${state}. ${meaningOf(operation, host)}${waits}`);
}

function meaningOf(operation: Operation, host: string): string {
  const { state, receipt, lookup, lastLook } = operation;
  switch (state) {
    case "confirmed":
      return `It took effect, and is not repeated.${receipt ? ` Receipt: ${receipt}` : ""}`;
    case "confirmed_absent":
      return "It did not take effect, so it may be tried once more.";
    case "abandoned":
      return "It is not tried again.";
    case "prepared":
      return "It was held, and has not been sent.";
    case "attempted":
      return "It is still under way.";
    case "reconciling":
      return "Another process is looking it up.";
    case "unknown":
      if (!lookup) return "Do not repeat it. It has no look-up.";
      if (operation.host !== host) {
        return `Do not repeat it. Only \`serve\` on the host that made it looks it up, and it last said: ${lastLook ?? "nothing"}.`;
      }
      return `Do not repeat it. The look-up says: ${lastLook ?? "nothing yet"}.`;
  }
}

function outputLines(text = ""): string[] {
  if (text.trim() === "") return [];
  const lines = text.slice(0, LONGEST_OUTPUT).toWellFormed().trimEnd().split(/\r?\n/);
  return [...lines.map((line) => oneLine(line)), ...(text.length > LONGEST_OUTPUT ? ["… --json has the rest"] : [])];
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ["", heading, ...indented(lines)] : [];
}

function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 19)}Z`;
}
