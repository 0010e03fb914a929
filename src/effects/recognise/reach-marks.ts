import { asString } from "../../protocols/json.ts";
import { hashOf } from "../hash.ts";
import { reachFormat } from "../outcome/reach.ts";
import type { Signs } from "../write.ts";
import type { CallContext, ToolCall } from "./call.ts";
import type { FoundWrite } from "./neighbours.ts";
import type { Gate } from "./shell/gates.ts";
import { type Addition, quote } from "./shell/rewrite.ts";

/** An assignment that changes neither what runs next nor the chain's exit code. */
const PASSING = { ";": "%=reached; ", "&&": "%=reached && ", "||": "! %=reached || " };
/** What the assignment would overwrite. */
const READS_STATUS = /\$\{?(\?|_\b|(pipe)?status\b)/i;
const DEFINES_FUNCTION = /\(\s*\)|\bfunction\s/;
/** The command sets traps of its own, or sends the shell's stderr elsewhere, as a last `{ } 2>log` does in zsh. */
const TAKES_OVER = /\btrap\s|\bexec\s+\d?[<>&]|[;\n]\s{0,80}(\}|fi|done|esac) ?(>>? ?\S{1,200} )?[2&]>/;
const OTHER_SYNTAX = /(csh|\bnu|pwsh|xonsh|elvish)$/;

export interface ReachMarks {
  additions: Addition[];
  /** For each write. */
  signs: Signs[];
}

/** Has each shell say on stderr, as it exits, whether it came to the writes that it might have passed by. */
export function reachMarks(found: readonly FoundWrite[], params: ToolCall["params"], context: CallContext): ReachMarks {
  const source = asString(params.command);
  if (!mayMark(found, params, context)) return { additions: [], signs: [] };
  const callHash = hashOf(source).slice(0, 4);
  const mayCallReader = DEFINES_FUNCTION.test(source) && READS_STATUS.test(source);
  const marks = new Map<number, Gate & { tag: string; program: string }>();

  const signs = found.map(({ command: { reach, program } }) => {
    const tags = reach.gates.map((gate) => {
      if (mayCallReader || READS_STATUS.test(gate.code)) return "";
      const mark = marks.get(gate.at.offset) ?? { ...gate, program, tag: `${callHash}${marks.size}` };
      marks.set(gate.at.offset, mark);
      return mark.tag;
    });
    return tags.some(Boolean) ? { gateTags: tags.join(" "), startTag: reach.isGated ? tags.at(-1) : undefined } : {};
  });

  const additions = [...Map.groupBy(marks.values(), ({ frame }) => frame)].flatMap(([frame, gates]) => {
    const prints = gates.map(
      ({ tag, program }) => `printf "${reachFormat(tag, program)}" "\${_clawmend_${tag}-not reached}" >&2`,
    );
    const passings = gates.map(({ at, joint, tag }) => ({
      place: at,
      code: PASSING[joint].replace("%", `_clawmend_${tag}`),
    }));
    return [{ place: frame, code: `trap ${quote(prints.join("; "))} EXIT; ` }, ...passings];
  });
  return { additions, signs };
}

function mayMark(
  found: readonly FoundWrite[],
  { command, ask, security }: ToolCall["params"],
  context: CallContext,
): boolean {
  const source = asString(command);
  // A key is added even where commands need approval, and there more programs would need more of it.
  const carriesOurKey = found.some(({ write: { key } }) => key && key.own === undefined);
  // Outside the gateway's full access, OpenClaw refuses a script's interpreter that does not lead the command.
  const isPreflighted = (context.cwd === undefined || Boolean(ask || security)) && /\b(python|node\b)/i.test(source);
  return (
    context.mayRewrite &&
    !carriesOurKey &&
    !isPreflighted &&
    !TAKES_OVER.test(source) &&
    !OTHER_SYNTAX.test(context.env.SHELL ?? "")
  );
}
