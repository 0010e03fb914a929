import { dirname, isAbsolute, resolve } from "node:path";
import type { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { type Disk, literal } from "./disk.ts";
import { escapeGlob, expandGlob, globMatcher } from "./glob.ts";

// PowerShell and cmd have no parser here, so only their plain forms are followed. Any other target is unknown.

export interface WindowsShell {
  disk: Disk;
  scope: Scope;
  file?: string;
}

type Dialect = "powershell" | "cmd";

interface Session extends WindowsShell {
  dialect: Dialect;
  /** By their names in lower case. */
  variables: Map<string, Argument>;
}

interface Command {
  name: string;
  paths: Argument[];
  filter?: string;
  isDeep: boolean;
  has(option: RegExp): boolean;
}

const TOKENS = {
  powershell: /#.*|(?:"[^"]*"|'[^']*'|\([^()]*\)|\$\{[^}]*\}|[^\s;|&,{}=()"'])+|&&|\|\||[\n;|&{}=(]/g,
  cmd: /(?:"[^"]*"|[^\s&|()"])+|&&|\|\||[\n&|(]/g,
};
const REMOVES = /^(remove-item|ri|rm|del|erase|rd|rmdir)$/i;
const LISTS = /^(get-childitem|gci|ls|dir|get-item|gi)$/i;
const NARROWS = /^(where-object|where|\?|sort-object|sort|select-object|select)$/i;
const CHANGES_FOLDER = /^(cd|chdir|set-location|sl|pushd|push-location)$/i;
const VALUED = /^-(filter|include|exclude|erroraction|ea|warningaction|depth|attributes)$/i;

export function mayDeleteOnWindows(source: string): boolean {
  return /\b(remove-item|ri|rm|del|erase|rd|rmdir)\b|::Delete\(/i.test(source);
}

export function followWindows(source: string, dialect: Dialect, { disk, scope, file }: WindowsShell): void {
  const session: Session = { disk, scope, file, dialect, variables: new Map() };
  if (file && scope.readable) session.variables.set("psscriptroot", literal(dirname(resolve(scope.folder, file))));
  let [words, piped, depth]: [string[], Argument[] | undefined, number] = [[], undefined, 0];
  for (const token of [...(source.match(TOKENS[dialect]) ?? []), "\n"]) {
    disk.step();
    // The block of a filter is passed over, with the filter's input as its result.
    if (depth > 0 || (token === "{" && NARROWS.test(words[0] ?? "")))
      depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    else if (/^([\n;|&{}(]|&&|\|\|)$/.test(token)) {
      const passed = run(session, words, piped);
      [words, piped] = [[], token === "|" ? passed : undefined];
    } else if (!token.startsWith("#")) words.push(words.length === 0 ? token.replace(/^@/, "") : token);
  }
}

/** Returns the files that it hands down a pipe. */
function run(session: Session, [name = "", ...words]: string[], piped: Argument[] | undefined): Argument[] | undefined {
  const { disk, scope, dialect, variables } = session;
  const command = commandOf(session, name, words);
  const [path] = command.paths;
  const inner = words.findIndex((word) => /^(\/c|-c|-command)$/i.test(word));
  if (words[0] === "=") {
    const value = words.length === 2 ? expand(session, words[1] ?? "") : { text: name, known: false };
    variables.set(name.slice(1).toLowerCase(), value);
  } else if (/^set$/i.test(name)) {
    const [, key = "", value = ""] = /^"?(\w+)=(.*?)"?$/.exec(words.join(" ")) ?? [];
    variables.set(key.toLowerCase(), expand(session, value));
  } else if (CHANGES_FOLDER.test(name) && path) {
    scope.readable &&= path.known;
    if (isAbsolute(path.text)) scope.folder = path.text;
    else scope.changeFolder(path);
  } else if (/^(cmd|pwsh|powershell)(\.exe)?$/i.test(name) && inner >= 0) {
    const source = words.slice(inner + 1).join(" ");
    followWindows(source.replace(/^(["'])(.*)\1$/s, "$2"), /^cmd/i.test(name) ? "cmd" : "powershell", session);
  } else if (LISTS.test(name)) return list(session, command);
  else if (NARROWS.test(name)) return piped;
  else if (REMOVES.test(name) && !command.has(/^-whatif$/i)) remove(session, command, piped);
  else if (/::Delete\(/i.test(name)) disk.cannotTell(scope, `$(${name})`);
  else if (dialect === "cmd") {
    // As after `if exist x` or `for … do`.
    const start = /^(if|for|do|else)$/i.test(name) ? words.findIndex((word) => REMOVES.test(word)) : -1;
    if (start >= 0) run(session, words.slice(start), undefined);
  }
  return undefined;
}

function commandOf(session: Session, name: string, words: string[]): Command {
  const option = session.dialect === "cmd" ? /^(\/\w(:\S+)?)+$/ : /^-\w|^\/[sqf]$/i;
  const options = [...new Set(words.filter((word) => option.test(word)))];
  const has = (wanted: RegExp): boolean => options.some((word) => wanted.test(word));
  const paths = words
    .filter((word, at) => !option.test(word) && !VALUED.test(words[at - 1] ?? "") && !/^\d?>/.test(word))
    .map((word) => expand(session, word));
  const filter = words.find((_, at) => /^-filter$/i.test(words[at - 1] ?? ""));
  return { name, paths, filter, isDeep: has(/^-r|\/s/i), has };
}

function list(session: Session, { name, paths, filter, isDeep, has }: Command): Argument[] {
  const listed = (paths.length > 0 ? paths : [literal(".")]).flatMap((path) =>
    /^(get-item|gi)$/i.test(name) ? matches(session, path) : contents(session, path, isDeep),
  );
  const passes = ({ text, known }: Argument): boolean =>
    !filter || !known || globMatcher(`*${expand(session, filter).text}`, true).test(text);
  return listed.filter((path) => passes(path) && !(has(/^-file$/i) && isFolder(session, path)));
}

function remove(session: Session, { name, paths, isDeep, has }: Command, piped: Argument[] | undefined): void {
  const isDel = session.dialect === "cmd" && /^(del|erase)$/i.test(name);
  const named = paths.flatMap((path) => {
    if (isDel) return contents(session, path, isDeep);
    return has(/^-literalpath$/i) ? path : matches(session, path);
  });
  const targets = paths.length > 0 ? named : (piped ?? [{ text: "$input", known: false }]);
  for (const target of targets) session.disk.delete(session.scope, target, isDel ? "file" : isDeep ? "tree" : "entry");
}

/** What is in a folder, or else what a pattern matches. */
function contents(session: Session, path: Argument, isDeep: boolean): Argument[] {
  if (isFolder(session, path)) return matches(session, path, isDeep ? "/**" : "/*");
  return matches(session, isDeep ? inEveryFolder(path) : path);
}

function isFolder({ disk, scope }: Session, path: Argument): boolean {
  return disk.stat(disk.locate(scope, path) ?? "")?.isDirectory() ?? false;
}

function expand({ dialect, scope, variables }: Session, word: string): Argument {
  let known = dialect === "cmd" ? !/%[%~\d]/.test(word) : !/^[@$]?\(|\$\(|^\$\w+\./.test(word.replace(/^"/, ""));
  const fill = (whole: string, ...names: (string | undefined)[]): string => {
    const name = names.slice(0, 2).find((one) => typeof one === "string") ?? "";
    const home = /^home$/i.test(name) ? scope.get("USERPROFILE") : undefined;
    const value = variables.get(name.toLowerCase()) ?? (home ?? scope.get(name) ?? scope.get(name.toUpperCase()))?.[0];
    known &&= value?.known === true;
    return value?.text ?? whole;
  };
  const text =
    dialect === "cmd"
      ? word.replaceAll('"', "").replace(/%(\w+)%/g, fill)
      : word.replace(
          /'([^']*)'|"([^"]*)"|[^"']+/g,
          (bare, single, double) =>
            single ?? (double ?? bare.replace(/^~/, "$$HOME")).replace(/\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)\}/gi, fill),
        );
  return { text: text.replaceAll("\\", "/"), known };
}

function matches({ disk, scope }: Session, path: Argument, suffix = ""): Argument[] {
  if (!path.known || !/[*?]/.test(path.text + suffix)) return [path];
  const pattern =
    escapeGlob(path.text)
      .replace(/\\([*?])/g, "$1")
      .replace(/\*\.\*$/, "*") + suffix;
  return (
    expandGlob(disk, scope, pattern, { hidden: true, ignoresCase: true })?.map(literal) ?? [{ ...path, known: false }]
  );
}

function inEveryFolder(path: Argument): Argument {
  return { ...path, text: path.text.replace(/[^/]*$/, "**/$&") };
}
