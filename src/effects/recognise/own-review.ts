import { basename } from "node:path";
import { OWNER_SETTING } from "../../access/roles.ts";
import { findHome } from "../../config/home.ts";
import { asString } from "../../protocols/json.ts";
import type { ToolCall } from "./call.ts";
import { commandsOf } from "./exec.ts";
import { type OwnFiles, ownFiles } from "./own-review-files.ts";
import type { ShellCommand } from "./shell/place.ts";
import { changesData } from "./sql.ts";
import { wordSet } from "./word-list.ts";

const CHAT_COMMAND =
  /(?:^|[\s"'`=:])\/clawmend(?:@\w+)?:?\s+(?:(?:approve|reject|resolve|retry|replay)(?![a-z])|批准|拒绝)/i;
const DEEDS = [
  "review (?:approve|reject)",
  "effects resolve",
  `config (?:un)?set ${OWNER_SETTING}`,
  "trash empty",
  "uninstall",
].join("|");
/** Common words, which count only as the command itself. */
const GRANTS = "token (?:add|remove)|store move";
const DECIDING = new RegExp(String.raw`(?:^| )(?:${DEEDS})\b|^(?:page|${GRANTS})(?: |$)`);
const DECIDING_IN_TEXT = new RegExp(
  [
    String.raw`clawmend\b[^\n;|&]{0,200}?\b(?:${DEEDS})\b`.replaceAll(" ", String.raw`\W{1,4}`),
    // In a terminal, `serve` prints a sign-in link too.
    String.raw`(?<!the )clawmend(?:@[\w.]{1,20}|[\w/.-]{0,80}main\.js)?["',\s[]{1,6}` +
      String.raw`(?:(?:page|serve)(?=\s{0,4}(?:$|["'|;&>)\]\\\x60-]))|(?:${GRANTS.replaceAll(" ", String.raw`\W{1,4}`)})\b)`,
  ].join("|"),
  "m",
);
/** Whoever sets or reads one of these can decide. */
const VARIABLES = ["CLAWMEND_TOKEN", "CLAWMEND_DATABASE_URL"];
const REDIRECT = /([<>])[>|]?\s?([^\s<>;|&]{1,300})/g;

/** Tools whose text is typed into a terminal or handed to an agent or a job. */
const CARRIERS = wordSet(
  "terminal process sessions_send sessions_spawn subagents automations cron nodes openclaw code_execution",
);
const FILE_WRITERS = wordSet("write edit apply_patch");
/** Programs that only show or search what they are given. */
const ONLY_SHOW = wordSet(
  "echo printf cat ls stat du file wc head tail grep rg test [ sha256sum md5sum xxd hexdump strings lsof readlink realpath",
);
/** Of those, the ones that show nothing of what is in a file. */
const ONLY_NAME = wordSet("echo printf ls stat du wc test [ lsof readlink realpath");
const TAKES_CODE = /^(python[\d.]*|node|bun|deno|ruby|perl|tmux|screen|at|crontab|openclaw|expect|script|systemd-run)$/;

/** Whether the agent's call would decide a review item, alter the ledger or grant access, which only its owner may do. */
export function touchesReview({ tool, params }: ToolCall, home = findHome()): boolean {
  const files = ownFiles(home);
  if (tool === "exec") return stringsOf(params).some(files.mayConcern) && execTouches(params, files);
  if (tool === "read" || FILE_WRITERS.has(tool)) {
    const patched = asString(params.input).match(/(?<=^\*\*\* (?:\w+ File|Move to): ).*$/gm) ?? [];
    const paths = [asString(params.path), asString(params.file_path), ...patched];
    return paths.some((path) => (tool === "read" ? files.secretIsIn(path) : files.areIn(path)));
  }
  if (!CARRIERS.has(tool)) return false;
  const texts = stringsOf(params);
  if (!texts.some(files.mayConcern)) return false;
  const isTyped = tool === "terminal" || tool === "process";
  return (
    [...texts, texts.join(" ")].some((text) => isChatCommand(text) || DECIDING_IN_TEXT.test(text)) ||
    (isTyped && texts.some((command) => files.mayConcern(command) && execTouches({ command }, files)))
  );
}

/** The command also takes full-width letters. */
function isChatCommand(text: string): boolean {
  return CHAT_COMMAND.test(text.normalize("NFKC"));
}

function execTouches(params: ToolCall["params"], files: OwnFiles): boolean {
  const commands = commandsOf(params, { env: {} });
  const feedsOwnFile = commands.some(({ args }) => args.some(({ text }) => files.areIn(text)));
  return (
    redirectsOwnFile(asString(params.command), commands, files) ||
    commands.some(
      (command) =>
        decides(command) ||
        usesSecret(command, files) ||
        altersOwnFile(command, files) ||
        (feedsOwnFile && command.repeats && command.program === "rm"),
    )
  );
}

/** A redirect is tried in each folder that the call visits. */
function redirectsOwnFile(source: string, commands: readonly ShellCommand[], files: OwnFiles): boolean {
  const folders = [...new Set([undefined, ...commands.map(({ locate }) => locate("."))])];
  const distinct = new Map(Array.from(source.matchAll(REDIRECT), (match) => [match[0], match]));
  return [...distinct.values()].some(([, sign, path = ""]) => {
    const touches = (cwd?: string) => (sign === ">" ? files.areIn(path, cwd) : files.secretIsIn(path, cwd));
    return files.dependsOnFolder(path) ? folders.some(touches) : touches();
  });
}

function usesSecret({ program, args, locate, variable }: ShellCommand, files: OwnFiles): boolean {
  const expands = (name: string): boolean =>
    args.some(({ text, known }) => text.includes(name) && (!known || program === "printenv"));
  if (VARIABLES.some((name) => variable(name) || expands(name))) return true;
  return !ONLY_NAME.has(program) && args.some(({ text }) => files.secretIsIn(text, locate(".")));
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

function altersOwnFile({ program, args, stdin, locate }: ShellCommand, files: OwnFiles): boolean {
  const cwd = locate(".");
  const words = args.map(({ text }) => text);
  const isOwn = (text = ""): boolean => files.areIn(text, cwd);
  const isInCode = TAKES_CODE.test(program) && isOwn(stdin?.text);
  // A copy into a folder keeps its name.
  const copies = /^(?:cp|mv|ln|install|rsync)$/.test(program) ? words.slice(0, -1) : [];
  if (copies.some((word) => files.isInHome(`${words.at(-1)}/${basename(word)}`, cwd))) return true;
  if (!(isInCode || words.some((word) => isOwn(word))) || ONLY_SHOW.has(program) || program === "git") return false;
  if (program === "find") return words.includes("-delete");
  if (program === "cp") return isOwn(words.at(-1));
  if (/^(?:sed|yq|jq|awk|diff|less|more)$/.test(program))
    return words.some((word) => /^(?:-[a-zA-Z]*i|--in-?place)/.test(word));
  if (program !== "sqlite3") return true;
  if (words.includes("-readonly") || words.includes("--readonly")) return false;
  const statements = [...words.filter((word) => !word.startsWith("-") && !isOwn(word)), ...(stdin ? [stdin.text] : [])];
  // With no statement it opens a prompt, where anything could be typed.
  if (statements.length === 0 || stdin?.known === false) return true;
  return statements.some((sql) => changesData(sql) || /^\.(read|restore|import|shell|system)\b/m.test(sql));
}

function stringsOf(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > 8) return [];
  return Object.values(value).flatMap((inner) => stringsOf(inner, depth + 1));
}
