import { VERSION } from "../../config/version.ts";
import type { Language } from "../../journal/causes.ts";
import type { Install } from "../../openclaw/install.ts";
import { type Case, loadCases } from "../cases/library.ts";
import { clawmendCommand } from "../commands.ts";
import { type Finding, faultsAmong, onlyRestarts } from "../finding.ts";
import type { Patient } from "../patient.ts";
import type { HealResult, Offer, Repair } from "../result.ts";
import { logTail } from "./log-tail.ts";
import { block } from "./markdown.ts";
import { repeatsTitle } from "./repeats-title.ts";
import { createPen, type Part, type Pen, type Row } from "./report-pen.ts";
import { scrubberFor } from "./secrets.ts";

interface Writer extends Pen {
  cases: Map<string, Case>;
  install: Install;
}

export function reportText(patient: Patient, result: HealResult, language: Language): string {
  const { home, install, openclaw } = patient;
  const { status, suggestion, remaining, offers, repairs, notes = [] } = result;
  const scrub = scrubberFor(patient);
  const writer = {
    ...createPen(language, scrub),
    cases: new Map(loadCases(home).map((row) => [row.id, row])),
    install,
  };
  const { say, prose, literal, quoted, list, lines, section } = writer;
  const each = <Item>(items: Item[], write: (writer: Writer, item: Item) => Part[]): Part[] =>
    items.flatMap((item) => write(writer, item));

  const warnings = remaining.filter(({ isWarning }) => isWarning);
  const noteRows = notes.map((note) => list(["note", prose(note)]));
  const log = status === "unrepaired" ? logTail(patient, scrub) : undefined;
  const system = `Node ${process.version}, ${process.platform} ${process.arch}`;
  const parts = [
    `# ${say(status)}`,
    list(
      ["time", new Date(result.at).toISOString()],
      ["startedBy", say(result.trigger)],
      ["config", literal(install.configFile)],
    ),
    ...section("symptom", [quoted(result.symptom)]),
    ...section("faults", each(faultsAmong(remaining), findingParts)),
    ...section("suggestion", suggestion ? [`### ${prose(suggestion.title)}`, lines("advice", suggestion.advice)] : []),
    ...section("offers", each(offers, offerParts)),
    ...section("repairs", each(repairs, repairParts)),
    ...section("warnings", each(warnings, findingParts)),
    ...section("notes", noteRows),
    ...section("log", log ? [literal(log.file), block(log.lines.join("\n"))] : []),
    ...section("versions", [
      `OpenClaw ${literal(openclaw?.version) ?? say("missing")}, clawmend ${VERSION}, ${system}`,
    ]),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function findingParts(writer: Writer, finding: Finding): Part[] {
  const { lines, cases } = writer;
  const general = lines(finding.advice ? "general" : "advice", cases.get(finding.case)?.advice);
  return about(writer, finding, lines("advice", finding.advice), general);
}

function offerParts(writer: Writer, { finding, fix, diff, item }: Offer): Part[] {
  const { list, prose, literal, quoted } = writer;
  const rows = list(
    ["fix", prose(fix.summary)],
    ["why", prose(fix.needsOwner)],
    ["approve", item !== undefined && literal(`clawmend review approve ${item}`)],
    ["reject", item !== undefined && literal(`clawmend review reject ${item}`)],
  );
  return [...about(writer, finding, rows), quoted(diff, "diff")];
}

function repairParts(writer: Writer, { id, finding, fix, state, failure, shortfalls = [], diff }: Repair): Part[] {
  const { say, list, prose, literal, verbatim, quoted, install } = writer;
  const canBeUndone = (state === "kept" || state === "interrupted") && !onlyRestarts(fix);
  const rows = list(
    ["fix", prose(fix.summary)],
    ["outcome", say(state)],
    ["failure", verbatim(failure)],
    ...shortfalls.map((shortfall): Row => ["note", prose(shortfall)]),
    ["undo", canBeUndone && literal(clawmendCommand(install, "undo", id))],
  );
  return [...about(writer, finding, rows), quoted(diff, "diff")];
}

/** A finding's heading, and its place and cause above these rows. */
function about(writer: Writer, finding: Repair["finding"], ...rows: Part[]): Part[] {
  const { prose, literal, list, lines, cases } = writer;
  const title = cases.get(finding.case)?.title;
  const cause = !repeatsTitle(finding.detail, title) && lines("cause", finding.detail);
  const body = [list(["where", literal(finding.subject)]), cause, ...rows];
  return [`### ${prose(title) ?? literal(finding.case)}`, body.filter(Boolean).join("\n")];
}
