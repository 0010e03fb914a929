import { fingerprintSecrets } from "../../../journal/redact.ts";
import { asJsonText, asObject, asString, type JsonObject } from "../../../protocols/json.ts";
import type { Write } from "../../write.ts";
import type { CallContext, ToolCall } from "../call.ts";
import { canonicalJson, recipientsOf } from "../canonical.ts";
import { applyRule, findRule } from "../rules.ts";
import { changesData } from "../sql.ts";
import { setsState } from "../state-verbs.ts";
import { wordSet, wordsOfName } from "../word-list.ts";
import { messageWrites } from "./message.ts";
import { type Verb, verbOfName } from "./tool-names.ts";

/** OpenClaw's own tools that read, or that work on this machine or inside OpenClaw. */
const INWARD =
  wordSet(`ls read write edit apply_patch exec process code_execution secrets web_search web_fetch x_search sessions
  conversations_list github_identity_status agents_wait subagents session_status suggest_task dismiss_task browser screen
  theme dashboard terminal portal canvas show_widget heartbeat_respond automations cron gateway plugins openclaw nodes
  computer mobile_ui agents_list get_goal create_goal update_goal update_plan progress_card ask_user skill_workshop view_image
  image_generate music_generate video_generate tts pdf tool_search tool_describe tool_call`);

/** Words in the name of an MCP server, or at the start of a tool's, that mark local work. */
const LOCAL_WORK =
  wordSet(`filesystem fs memory thinking sequentialthinking think playwright puppeteer browser chrome devtools
  selenium git serena context7 time calculator sessions lsp`);
const LOCAL_TOOLS =
  wordSet(`write_file edit_file move_file create_directory create_entities create_relations add_observations
  delete_entities delete_observations delete_relations sequentialthinking`);

/** Params that say which object is meant, in lower case and without `_`. */
const OBJECT_PARAMS =
  wordSet(`owner repo repository project projectkey id issuenumber pullnumber issueid issuekey issueidorkey
  pageid blockid databaseid documentid doctoken spreadsheetid table tableid recordid calendarid eventid cardid taskid orderid
  customer customerid entityid path branch conversationref`);
const SQL =
  /^\s*(?:--|\/\*|(?:select|with|insert|update|delete|merge|replace|create|alter|drop|truncate|show|explain|describe|pragma|begin|grant|revoke|call)\s)/i;

/** The writes of any tool but `exec`. */
export function toolWrites(call: ToolCall, context: CallContext): Write[] {
  const rule = findRule(context.rules, "tool", call.tool);
  if (!rule) return knownWrites(call, context);
  if (!rule.write) return [];
  const known = knownWrites(call, context);
  const field = (path: string) =>
    asJsonText(
      path
        .split(".")
        .reduce<unknown>(
          (value, name) => (Array.isArray(value) ? value[Number(name)] : asObject(value)[name]),
          call.params,
        ),
    );
  const declared = { ...toolWrite(call, "tool.write"), ...(setsState(call.tool) && { replaceable: true }) };
  // A rule for `message` does not turn its reading actions into writes.
  const writes = known.length > 0 || call.tool === "message" ? known : [declared];
  return writes.map((write) => applyRule(rule, write, field));
}

function knownWrites(call: ToolCall, context: CallContext): Write[] {
  const { tool, params } = call;
  if (INWARD.has(tool)) return [];
  if (tool === "message") return messageWrites(params, context);
  if (tool === "conversations_send" || tool === "conversations_turn") {
    const target = fingerprintSecrets(asString(params.conversationRef));
    return [
      {
        ...toolWrite(call, "message.send"),
        target,
        payload: asString(params.message).trim(),
        signs: { reader: "message" },
      },
    ];
  }
  if (tool === "github_publish") return [{ ...toolWrite(call, "tool.write"), dependsOnLocalState: true }];

  const split = tool.lastIndexOf("__");
  const [server, name] = split < 0 ? ["", tool] : [tool.slice(0, split), tool.slice(split + 2)];
  if (isLocal(server, name) || params.dryRun === true || params.dry_run === true) return [];
  const verb = verbOfCall(name, params);
  // Other plugins' tools count only if they plainly write.
  if (verb === "read" || (verb === "unclear" && !server)) return [];
  return [
    {
      ...toolWrite(call, "tool.write"),
      ...(verb === "unclear" && { onlyPossible: true }),
      ...((verb === "set" || setsState(`${name} ${jobOf(params)}`)) && { replaceable: true }),
    },
  ];
}

function isLocal(server: string, name: string): boolean {
  const words = wordsOfName(name);
  if (words.includes("push")) return false;
  return LOCAL_TOOLS.has(name) || [...wordsOfName(server), words[0] ?? ""].some((word) => LOCAL_WORK.has(word));
}

function verbOfCall(name: string, params: JsonObject): Verb {
  const sql = asString(params.sql ?? params.query ?? params.statement);
  if (/sql|query|execute|statement/i.test(name) && !/search|explain/i.test(name)) {
    if (SQL.test(sql)) return changesData(sql) ? "write" : "read";
    if (/^\s*mutation\b/.test(sql)) return "write";
  }
  const job = jobOf(params);
  const ofJob = job ? verbOfName(job) : "unclear";
  return ofJob === "unclear" ? verbOfName(name) : ofJob;
}

/** One tool for many jobs says which in a param. */
function jobOf(params: JsonObject): string {
  return asString(params.action ?? params.operation ?? params.method);
}

function toolWrite({ tool, params }: ToolCall, intent: string): Write {
  const object = Object.entries(params)
    .filter(
      ([name, value]) =>
        OBJECT_PARAMS.has(name.toLowerCase().replaceAll("_", "")) &&
        /^(string|number)$/.test(typeof value) &&
        value !== "",
    )
    .map(([name, value]) => ` ${name}=${String(value).slice(0, 200)}`);
  const payload = canonicalJson(params);
  return {
    intent,
    target: fingerprintSecrets(tool + object.sort().join("") + recipientsOf(params)),
    payload,
    summary: `${tool} ${payload}`,
    signs: { reader: "tool" },
  };
}
