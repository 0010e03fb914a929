import { asString } from "../../protocols/json.ts";
import type { ToolCall } from "./call.ts";
import { commandsOf } from "./exec.ts";
import type { ShellCommand } from "./shell/place.ts";
import { changesData } from "./sql.ts";
import { wordSet } from "./word-list.ts";

const LEDGER_FILE = "clawmend.sqlite";
const CHAT_COMMAND =
  /(?:^|[\s"'`=:])\/clawmend(?:@\w+)?:?\s+(?:(?:approve|reject|resolve|retry|replay)(?![a-z])|批准|拒绝)/i;
const DECIDING =
  /(?:^| )(?:review (?:approve|reject)|effects resolve|config (?:set|unset) (?:effects|file_operations)|trash empty|uninstall)\b/;
const DECIDING_IN_TEXT =
  /clawmend\b[^\n;|&]{0,200}?\b(?:review\W{1,4}(?:approve|reject)|effects\W{1,4}resolve|config\W{1,4}(?:un)?set\W{1,4}(?:effects|file_operations)|trash\W{1,4}empty|uninstall)\b/;

/** Tools whose text is typed into a terminal or handed to an agent or a job. */
const CARRIERS = wordSet(
  "terminal process sessions_send sessions_spawn subagents automations cron nodes openclaw code_execution",
);
const FILE_WRITERS = wordSet("write edit apply_patch");
/** Programs that only show or search what they are given. */
const ONLY_SHOW = wordSet(
  "echo printf cat ls stat du file wc head tail grep rg test [ sha256sum md5sum xxd hexdump strings lsof readlink realpath",
);
const TAKES_CODE = /^(python[\d.]*|node|bun|deno|ruby|perl|tmux|screen|at|crontab|openclaw|expect|script|systemd-run)$/;

/** Whether the agent's call would decide a review item or alter the ledger, which only its owner may do. */
export function touchesReview({ tool, params }: ToolCall): boolean {
  if (tool === "exec") return stringsOf(params).some((text) => /clawmend/i.test(text)) && execTouches(params);
  if (FILE_WRITERS.has(tool)) {
    const patched = asString(params.input).match(/^\*\*\* (?:\w+ File|Move to): .*$/gm) ?? [];
    return [asString(params.path), asString(params.file_path), ...patched].some((path) => path.includes(LEDGER_FILE));
  }
  if (!CARRIERS.has(tool)) return false;
  const texts = stringsOf(params);
  if (!texts.some((text) => /clawmend/i.test(text))) return false;
  const isTyped = tool === "terminal" || tool === "process";
  return (
    [...texts, texts.join(" ")].some((text) => isChatCommand(text) || DECIDING_IN_TEXT.test(text)) ||
    (isTyped && texts.some((command) => command.includes(LEDGER_FILE) && execTouches({ command })))
  );
}

/** The command also takes full-width letters. */
function isChatCommand(text: string): boolean {
  return CHAT_COMMAND.test(text.normalize("NFKC"));
}

function execTouches(params: ToolCall["params"]): boolean {
  const commands = commandsOf(params, { env: {} });
  const feedsLedgerName = commands.some(({ args }) => args.some(({ text }) => text.includes(LEDGER_FILE)));
  return (
    />[>|]?\s?["']?[^\s<>]{0,300}clawmend\.sqlite/.test(asString(params.command)) ||
    commands.some(
      (command) =>
        decides(command) || altersLedger(command) || (feedsLedgerName && command.repeats && command.program === "rm"),
    )
  );
}

function decides({ program, path, args, stdin }: ShellCommand): boolean {
  if (ONLY_SHOW.has(program) || program === "git") return false;
  const words = args.map(({ text }) => text);
  const isPackageCommand = /^(npm|pnpm|yarn|bun)$/.test(program);
  const script = /^(node|tsx|bun|npm|pnpm|yarn)$/.test(program)
    ? words.findIndex((word) => /clawmend|(^|\/)cli\/main\.[jt]s$/.test(word))
    : -1;
  if (
    program === "clawmend" ||
    /clawmend.*main\.js$/.test(path.text.slice(-300)) ||
    !path.known ||
    (script >= 0 && !/\s/.test(words[script] ?? ""))
  ) {
    const own = words.slice(script + 1);
    if (own.includes("--help") || own.includes("-h")) return false;
    // `clawmend run` hands the rest to another program.
    if (own[0] === "run") return DECIDING_IN_TEXT.test(own.join(" "));
    return DECIDING.test(own.filter((word) => !word.startsWith("-")).join(" "));
  }
  const texts = [words.join(" "), stdin?.text ?? ""];
  // Like the `message` tool, this only tells the user.
  if (isPackageCommand || (program === "openclaw" && words[0] === "message")) return false;
  return texts.some((text) => isChatCommand(text) || (TAKES_CODE.test(program) && DECIDING_IN_TEXT.test(text)));
}

function altersLedger({ program, args, stdin }: ShellCommand): boolean {
  const words = args.map(({ text }) => text);
  const isInCode = TAKES_CODE.test(program) && stdin?.text.includes(LEDGER_FILE);
  if (!(isInCode || words.some((word) => word.includes(LEDGER_FILE))) || ONLY_SHOW.has(program) || program === "git")
    return false;
  if (program === "find") return words.includes("-delete");
  if (program === "cp") return words.at(-1)?.includes(LEDGER_FILE) ?? false;
  if (program !== "sqlite3") return true;
  if (words.includes("-readonly") || words.includes("--readonly")) return false;
  const statements = [
    ...words.filter((word) => !word.startsWith("-") && !word.includes(LEDGER_FILE)),
    ...(stdin ? [stdin.text] : []),
  ];
  // With no statement it opens a prompt, where anything could be typed.
  if (statements.length === 0 || stdin?.known === false) return true;
  return statements.some((sql) => changesData(sql) || /^\.(read|restore|import|shell|system)\b/m.test(sql));
}

function stringsOf(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > 8) return [];
  return Object.values(value).flatMap((inner) => stringsOf(inner, depth + 1));
}
