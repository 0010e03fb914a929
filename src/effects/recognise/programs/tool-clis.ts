import { asObject, parseJson } from "../../../protocols/json.ts";
import type { Write } from "../../write.ts";
import { type CallContext, MOST_WRITES } from "../call.ts";
import type { ShellCommand } from "../shell/place.ts";
import { changesData } from "../sql.ts";
import { messageWrites } from "../tools/message.ts";
import { toolWrites } from "../tools/tools.ts";
import { commandWrite } from "./command-write.ts";
import { flagValue, isRehearsal, type Options, readOptions } from "./options.ts";

const SHORT_FLAGS = new Map([
  ["t", "target"],
  ["m", "message"],
]);
/** Where the CLI's words differ from the tool's action. */
const ACTIONS = new Map([
  ["pins", "list-pins"],
  ["sticker-send", "sticker"],
]);

/** `openclaw message …` is the `message` tool by another door. */
export function openclawWrites(command: ShellCommand, context: CallContext): Write[] {
  const options = readOptions(command.args);
  const [group, ...words] = options.operands;
  if (group !== "message" || words.length === 0 || isRehearsal(options)) return [];
  const params = Object.fromEntries(
    [...options.flags].map(([flag, values]) => [
      SHORT_FLAGS.get(flag) ?? flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
      values.length > 1 ? values : values[0] || true,
    ]),
  );
  const action = (words[0] === "broadcast" ? words.slice(0, 1) : words).join("-");
  if (action === "broadcast") params.targets = [params.targets ?? [], words.slice(1)].flat().map(String);
  return messageWrites({ ...params, action: ACTIONS.get(action) ?? action }, context)
    .slice(0, MOST_WRITES)
    .map((write) => commandWrite(command, { ...write, signs: { reader: "command", viaOpenclaw: true } }));
}

/** `mcporter call server.tool key=value` is that MCP tool by another door. */
export function mcporterWrites(command: ShellCommand, context: CallContext): Write[] {
  const options = readOptions(command.args);
  const [verb, selector = "", ...pairs] = options.operands;
  const [, server, name, inline] = /^([\w-]+)\.([\w.-]+)(\(.*)?$/s.exec(selector) ?? [];
  if (verb !== "call" || !server || isRehearsal(options)) return [];
  const params = {
    ...Object.fromEntries(pairs.map((pair) => /^([^=:]*)[=:]?(.*)$/s.exec(pair)?.slice(1) ?? [])),
    ...asObject(parseJson(flagValue(options, "args") ?? "")),
    ...(inline && { inline }),
  };
  return toolWrites({ tool: `${server}__${name}`, params }, context).map((write) =>
    commandWrite(command, { ...write, signs: {} }),
  );
}

/** A database server's client, given its statements on the command line or its input. */
export function sqlClientWrites(command: ShellCommand): Write[] {
  const options = readOptions(command.args);
  const given = command.program === "psql" ? ["c", "command"] : ["e", "execute"];
  const sql =
    given.flatMap((flag) => options.flags.get(flag) ?? []).join(";") ||
    (command.stdinFile ? "" : (command.stdin?.text ?? ""));
  if (!changesData(sql)) return [];
  const target = `${command.program} ${databaseOf(options)}`.trimEnd();
  return [commandWrite(command, { intent: "sql.write", target, payload: sql.trim(), dependsOnLocalState: true })];
}

function databaseOf(options: Options): string {
  const name = flagValue(options, "d", "dbname", "D", "database") ?? options.operands[0] ?? "";
  const url = URL.parse(name);
  return url
    ? url.host + url.pathname
    : [flagValue(options, "h", "host"), name.replace(/password=\S*/, "")].filter(Boolean).join("/");
}
