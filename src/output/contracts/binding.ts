import { homedir } from "node:os";
import { posix } from "node:path";
import { matchesGlob } from "../../config/wildcard.ts";
import { parseJson } from "../../protocols/json.ts";
import type { Call, Reply } from "../../protocols/reply.ts";
import { normalized } from "../values/normalized.ts";
import type { Contract } from "./contract.ts";
import { jsonNode } from "./reading/json.ts";
import { edited, type Node, placesAt } from "./reading/node.ts";

export interface Task {
  agent?: string;
  job?: { id: string; name?: string };
  /** As `provider/model`. */
  model: string;
  toolNames: readonly string[];
}

export interface Output {
  text: string;
  replacedBy(text: string): Reply;
}

/** By default OpenClaw offers most tools only through this one, as `{id, args}`. */
const WRAPPER = "tool_call";
/** OpenClaw's file tools take each of these for `path`. */
const PATH_NAMES = ["path", "file_path", "file"];

export function contractsFor(contracts: readonly Contract[], { agent, job, model, toolNames }: Task): Contract[] {
  return contracts.filter(
    ({ when }) =>
      when &&
      matches(when.agent, [agent]) &&
      matches(when.job, [job?.id, job?.name]) &&
      matches(when.model, [model, model.slice(model.indexOf("/") + 1), model.slice(model.lastIndexOf("/") + 1)]) &&
      (matches(when.tool, toolNames) || toolNames.includes(WRAPPER)),
  );
}

/** Only the plugin can tell the relay a request's agent and job. */
export function needsRun({ when }: Contract): boolean {
  return when?.agent !== undefined || when?.job !== undefined;
}

export function isOnAnswer({ when }: Contract): boolean {
  return when?.tool === undefined;
}

/** The parts of a reply that the contract is about. */
export function outputsIn(contract: Contract, reply: Reply): Output[] {
  if (isOnAnswer(contract)) {
    return reply.calls.length > 0 ? [] : [{ text: reply.text, replacedBy: (text) => ({ ...reply, text }) }];
  }
  return reply.calls.flatMap((call, index) =>
    partsOf(contract, call).map(({ text, argumentsWith }) => ({
      text,
      replacedBy: (next) => ({
        ...reply,
        calls: reply.calls.with(index, { ...call, argumentsText: argumentsWith(next) }),
      }),
    })),
  );
}

function partsOf(contract: Contract, call: Call): { text: string; argumentsWith(text: string): string }[] {
  const { when, argument, vocabulary } = contract;
  const { argumentsText } = call;
  const isDirect = matches(when?.tool, [call.name]);
  if (!isDirect && call.name !== WRAPPER) return [];
  const entire = { text: argumentsText, argumentsWith: (text: string) => text };
  const value = parseJson(argumentsText.trim() || "{}");
  // A client may make sense of arguments that we cannot, so they are checked as they are.
  if (value === undefined) return isDirect ? [entire] : [];

  const root = jsonNode(argumentsText, { value, start: 0, end: argumentsText.length });
  const at = (node: Node, field: string): Node[] =>
    placesAt(node, vocabulary.pathOf(field)).flatMap(({ nodes }) => nodes);
  const textsAt = (node: Node, fields: string[]): string[] =>
    fields
      .flatMap((field) => at(node, field))
      .flatMap(({ value }) =>
        [value]
          .flat()
          .filter((item) => typeof item !== "object")
          .map(String),
      );
  const wrapped = (): string[] => textsAt(root, ["id", "name"]).map((id) => id.slice(id.lastIndexOf(":") + 1));
  if (!isDirect && !matches(when?.tool, wrapped())) return [];

  const given = isDirect ? root : (at(root, "args")[0] ?? root);
  const isChosen = Object.entries(when?.arguments ?? {}).every(([name, globs]) =>
    PATH_NAMES.includes(name)
      ? matches(globs.flatMap(pathGlobs), textsAt(given, PATH_NAMES).map(plainPath))
      : matches(globs, textsAt(given, [name])),
  );
  if (!isChosen) return [];
  if (argument === undefined && given === root) return [entire];

  const nodes = argument === undefined ? [given] : at(given, argument);
  if (nodes.length === 0) return [{ text: "", argumentsWith: () => argumentsText }];
  return nodes.map((node) => {
    if (typeof node.value === "string" || node.value === null) {
      return { text: node.value ?? "", argumentsWith: (text) => edited(argumentsText, node.editsFor(text)) };
    }
    // As it is written, with its repeated keys and its long numbers.
    const spans = node.editsFor(null);
    const written = argumentsText.slice(spans.at(-1)?.start, spans.at(-1)?.end);
    return {
      text: written,
      argumentsWith: (text) =>
        edited(
          argumentsText,
          spans.map((span) => ({ ...span, text })),
        ),
    };
  });
}

function plainPath(path: string): string {
  return posix.normalize(path.replace(/^~(?=[/\\]|$)/, homedir).replaceAll("\\", "/"));
}

/** A relative glob also matches the end of a longer path: the model may write either. */
function pathGlobs(glob: string): string[] {
  const plain = plainPath(glob);
  return plain.startsWith("/") ? [plain] : [plain, `*/${plain}`];
}

function matches(globs: readonly string[] | undefined, names: readonly (string | undefined)[]): boolean {
  if (!globs) return true;
  const plain = (text: string): string => normalized(text, "NFC").toLowerCase();
  return names.some((name) => name !== undefined && globs.some((glob) => matchesGlob(plain(glob), plain(name))));
}
