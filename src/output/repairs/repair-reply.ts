import { isDeepStrictEqual } from "node:util";
import { asJsonText, parseJson } from "../../protocols/json.ts";
import type { Call, Reply } from "../../protocols/reply.ts";
import type { OfferedTool } from "../../protocols/request.ts";
import { checkArguments } from "./arguments.ts";
import { readMarkup } from "./call-markup.ts";
import type { WrittenCall } from "./envelope.ts";
import { findLeak, type LeakSetting } from "./leaked-calls.ts";
import { isFoundBySearch, isWellFormed, openClawMayResolve } from "./openclaw-leniency.ts";
import { toolNamed, unknownToolHint } from "./tool-name.ts";

export type RepairKind = "tool_text" | "tool_name" | "arguments" | "json";

export type Repair =
  | { outcome: "sound" }
  | { outcome: "repaired"; reply: Reply; kinds: RepairKind[] }
  /** `hint` is for the model. `mayPass`: the client could still use the reply, or give the model its own error. */
  | { outcome: "reask"; fault: "tool_call_as_text" | "bad_tool_arguments"; hint: string; mayPass: boolean };

export interface RepairSetting extends LeakSetting {
  /** OpenClaw runs some calls that its tools do not describe. */
  forOpenClaw: boolean;
}

interface Mended {
  call: Call;
  kinds: RepairKind[];
}

interface Refused {
  hint: string;
  mayPass: boolean;
}

const USE_TOOL_CALLING = "Nothing was run. Make the call through the tool-calling interface, not in your text.";

/** Repairs a reply's tool calls where they have one reading. */
export function repairReply(reply: Reply, tools: readonly OfferedTool[], setting: RepairSetting): Repair {
  if (tools.length === 0) return { outcome: "sound" };
  const { forOpenClaw } = setting;

  const given = together(reply.calls.map((call) => mendCall(call, tools, forOpenClaw)));
  if ("hint" in given) return { outcome: "reask", fault: "bad_tool_arguments", ...given };
  const leak = reply.text === "" ? undefined : findLeak(reply.text, tools, setting);
  let { text } = reply;
  let mended = given;

  if (leak !== undefined) {
    const lifted =
      "hint" in leak
        ? { hint: leak.hint, mayPass: leak.mayBeText }
        : together(leak.calls.map((call) => liftCall(call, tools, leak.prose !== "", forOpenClaw)));
    if (given.length === 0 && "hint" in lifted) {
      return { outcome: "reask", fault: "tool_call_as_text", ...lifted, hint: `${lifted.hint} ${USE_TOOL_CALLING}` };
    }
    if ("prose" in leak && !("hint" in lifted)) {
      // Beside real calls, markup adds none. It is only removed, if it repeats them.
      if (given.length === 0) mended = lifted;
      if (given.length === 0 || repeats(lifted, given)) text = leak.prose;
    }
  }

  const kinds = new Set<RepairKind>(text === reply.text ? [] : ["tool_text"]);
  for (const one of mended) for (const kind of one.kinds) kinds.add(kind);
  if (kinds.size === 0) return { outcome: "sound" };
  return { outcome: "repaired", reply: { text, calls: mended.map(({ call }) => call) }, kinds: [...kinds] };
}

function together(results: (Mended | Refused)[]): Mended[] | Refused {
  const refused = results.filter((result) => "hint" in result);
  if (refused.length === 0) return results.filter((result) => "call" in result);
  const hints = [...new Set(refused.map(({ hint }) => hint))].slice(0, 5);
  return { hint: hints.join(" "), mayPass: refused.every(({ mayPass }) => mayPass) };
}

function mendCall(call: Call, tools: readonly OfferedTool[], forOpenClaw: boolean): Mended | Refused {
  // Kimi's ids hold the name.
  const named = toolNamed(call.name.trim() === "" ? call.id : call.name, tools);
  if (named !== undefined) return withTool(call, named, forOpenClaw);
  const inName = callInName(call.name, tools);
  const tool = inName && toolNamed(inName.name, tools);
  const given = call.argumentsText.trim() === "" ? {} : parseJson(call.argumentsText);
  if (inName && tool && [{}, inName.arguments].some((agreeing) => isDeepStrictEqual(given, agreeing))) {
    return withTool({ ...call, argumentsText: asJsonText(inName.arguments) }, tool, forOpenClaw);
  }
  const isOpenClaws = forOpenClaw && (isWellFormed(call.name) || openClawMayResolve(call.name, tools));
  if (!isOpenClaws && !isFoundBySearch(call.name, tools))
    return { hint: unknownToolHint(call.name, tools), mayPass: call.name !== "" };
  return withTool(call, { name: call.name, parameters: undefined }, forOpenClaw);
}

/** The server took the whole call for its name, up to the closing tag. */
function callInName(name: string, tools: readonly OfferedTool[]): WrittenCall | undefined {
  const text = `<tool_call>${name}</tool_call>`;
  const { calls, flaw, end } = readMarkup(text, 0, tools);
  return flaw === undefined && end === text.length && calls.length === 1 ? calls[0] : undefined;
}

function liftCall(
  written: WrittenCall,
  tools: readonly OfferedTool[],
  hasProse: boolean,
  forOpenClaw: boolean,
): Mended | Refused {
  const tool = toolNamed(written.name, tools);
  if (tool === undefined) {
    const mayPass = hasProse || isFoundBySearch(written.name, tools) || openClawMayResolve(written.name, tools);
    return { hint: unknownToolHint(written.name, tools), mayPass };
  }
  if (tool.takesText) return { hint: `${tool.name} takes free text, not arguments.`, mayPass: true };
  const result = withTool(
    { id: "", name: written.name, argumentsText: asJsonText(written.arguments).trim() || "{}" },
    tool,
    forOpenClaw,
  );
  return "hint" in result ? { hint: result.hint, mayPass: false } : result;
}

function withTool(call: Call, tool: OfferedTool, forOpenClaw: boolean): Mended | Refused {
  const checked = checkArguments(call.argumentsText, tool, forOpenClaw);
  if ("hint" in checked) return checked;
  const kinds: RepairKind[] = tool.name === call.name ? checked.repairs : ["tool_name", ...checked.repairs];
  return { call: { ...call, name: tool.name, argumentsText: checked.text }, kinds };
}

function repeats(lifted: Mended[], given: Mended[]): boolean {
  const meaningOf = ({ call }: Mended): unknown => [call.name, parseJson(call.argumentsText) ?? {}];
  const known = given.slice(0, 64).map(meaningOf);
  return lifted.map(meaningOf).every((one) => known.some((other) => isDeepStrictEqual(one, other)));
}
