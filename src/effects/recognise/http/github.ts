import type { JsonObject } from "../../../protocols/json.ts";
import type { CallContext } from "../call.ts";
import type { Argument, CommandWrite, SimpleCommand } from "../simple-command.ts";
import { fieldsFrom } from "./body.ts";
import { commandWrites } from "./command-write.ts";
import { ACTIONS, type Action, OTHER_GROUPS, WRITING_VERB } from "./github-actions.ts";
import { ghApiWrites, ghFields } from "./github-api.ts";
import { apiOf, defaultHost, repoOf } from "./github-repo.ts";
import { contentOf, grammarOf, hasExpansion, last, named, type Option, readOptions } from "./options.ts";

const ALIASES = new Map([
  ["new", "create"],
  ["remove", "delete"],
  ["cs", "codespace"],
]);
/** With these, gh prints or opens a page and changes nothing. */
const WITHOUT_EFFECT = ["help", "web", "dry-run", "list", "no-store"];
const NOT_SENT = ["", "repo", "yes", "y", "field", "raw-field"];
const ITEM_URL = /^(https?:\/\/[^/]+\/[^/]+\/[^/]+)\/(?:issues|pull|discussions)\/(\d+)/;

export function ghWrites(command: SimpleCommand, context: CallContext): CommandWrite[] {
  const { words, rest } = subcommandOf(command.args);
  if (words[0] === "api") return ghApiWrites(command, rest, context);
  const name = words.join(" ");
  const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : otherAction(words);
  if (!action) return [];
  const options = readOptions(rest, grammarOf(`R|repo= ${action.options ?? ""}`));
  if (last(options, ...WITHOUT_EFFECT, "h")) return [];

  const operands = named(options, "");
  const repoOperand = words.length === 2 && words[0] === "repo" && !action.operands ? operands.shift() : undefined;
  // With no repository named, it is the local clone that is synced.
  if (name === "repo sync" && !repoOperand) return [];
  const [, itemRepo, itemNumber] = ITEM_URL.exec(operands[0]?.text ?? "") ?? [];
  const [method = "", template = ""] = requestOf(action, options).split(" ");
  const given = itemRepo ?? (repoOperand ?? last(options, "repo"))?.text;
  const path = template.replace(/\{(\d)\}/g, (_, at: string) =>
    encodeURIComponent(
      (at === "0" && itemNumber) || (operands[Number(at)]?.text.replace(/^#/, "").toWellFormed() ?? "{current}"),
    ),
  );
  const url = `${baseOf(command, template, given)}/${path}`;

  const inPath = template.match(/\{\d\}/g)?.length ?? 0;
  const further = operands.slice(inPath + (action.operands?.length ?? 0));
  const { fields, known } = fieldsOf(command, action, options, operands.slice(inPath));
  const sendsFiles = name === "release create" && further.length > 0;
  const isLocal = action.local || sendsFiles || operands.length < inPath;
  const isSingle = action.singleUnless && !sendsFiles && !last(options, ...action.singleUnless);
  const request = {
    method,
    url: { text: url, known: !hasExpansion(url) },
    headers: [],
    body: fields,
    bodyKnown: known,
  };
  const printsResult = /^(issue|pr|release|gist) (create|comment)$/.test(name) && method === "POST";
  const writes = commandWrites(command, context, request, {
    signs: { reader: "gh", hasSteps: !isSingle, printsResult },
  });
  const varies = isLocal || operands.some((operand) => !operand.known);
  return varies ? writes.map(({ write }) => ({ write: { ...write, dependsOnLocalState: true } })) : writes;
}

/** `-R owner/name` may come before the subcommand's words, or between them. */
function subcommandOf(args: readonly Argument[]): { words: string[]; rest: Argument[] } {
  const words: string[] = [];
  const rest: Argument[] = [];
  for (const [at, argument] of args.entries()) {
    const wanted = words[0] === "api" ? 1 : /^(deploy-key|autolink)$/.test(words[1] ?? "") ? 3 : 2;
    const isOption =
      argument.text.startsWith("-") || /^(-R|--repo|--hostname|-X|--method)$/.test(args[at - 1]?.text ?? "");
    if (words.length < wanted && !isOption) words.push(ALIASES.get(argument.text) ?? argument.text);
    else rest.push(argument);
  }
  return { words, rest };
}

function otherAction([group = "", verb = ""]: string[]): Action | undefined {
  if (!OTHER_GROUPS.has(group) || !WRITING_VERB.test(verb)) return undefined;
  return {
    request: `${verb.endsWith("delete") ? "DELETE" : verb.endsWith("edit") ? "PATCH" : "POST"} /${group}/${verb}`,
  };
}

function requestOf({ request }: Action, options: Option[]): string {
  if (last(options, "edit-last")) return `${request.replace("POST", "PATCH")}/last`;
  return last(options, "delete-last") ? `${request.replace("POST", "DELETE")}/last` : request;
}

function baseOf(command: SimpleCommand, template: string, given?: string): string {
  if (template.startsWith("/")) return apiOf(defaultHost(command));
  const repo = repoOf(command, given);
  return `${apiOf(repo.host)}/repos/${repo.name}`;
}

function fieldsOf(command: SimpleCommand, action: Action, options: Option[], operands: Option[]) {
  const sent = options
    .filter(({ name }) => !NOT_SENT.includes(name))
    .map((option) => {
      const isFile = /^(body|notes|env)-file$/.test(option.name);
      const name = isFile ? option.name.replace("-file", "") : option.name;
      return { ...(isFile ? contentOf(command, option) : option), name: action.renames?.[name] ?? name };
    });
  const values = [
    ...sent,
    ...operands.map((operand, at) => ({ ...operand, name: action.operands?.[at] ?? "operands" })),
  ];
  if (command.stdin && !options.some(({ text }) => text === "-")) values.push({ ...command.stdin, name: "stdin" });
  const grammar = grammarOf(action.options ?? "");
  const isSwitch = ({ name, text }: Option) =>
    text === "" && grammar.get(`--${name}`)?.[1].type !== "string" && name !== "body";
  const fields: JsonObject = {
    ...action.implies,
    ...fieldsFrom(values.map((value) => [value.name, isSwitch(value) || value.text])),
  };
  for (const list of ["labels", "assignees"]) {
    if (list in fields)
      fields[list] = String(fields[list])
        .split(",")
        .map((item) => item.trim());
  }
  const inputs = ghFields(command, options);
  if (inputs.count > 0) fields.inputs = inputs.values;
  return { fields, known: inputs.known && values.every(({ known }) => known) };
}
