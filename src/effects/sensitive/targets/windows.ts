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

export function followWindows(source: string, dialect: Dialect, shell: WindowsShell): void {
  const { disk, scope, file } = shell;
  const variables = new Map<string, Argument>();
  if (file && scope.readable) variables.set("psscriptroot", literal(dirname(resolve(scope.folder, file))));

  function expand(word: string): Argument {
    let known = dialect === "cmd" ? !/%[%~\d]/.test(word) : !/^[@$]?\(|\$\(|^\$\w+\./.test(word.replace(/^"/, ""));
    const fill = (whole: string, ...names: (string | undefined)[]): string => {
      const name = names.slice(0, 2).find((one) => typeof one === "string") ?? "";
      const home = /^home$/i.test(name) ? scope.get("USERPROFILE") : undefined;
      const value =
        variables.get(name.toLowerCase()) ?? (home ?? scope.get(name) ?? scope.get(name.toUpperCase()))?.[0];
      known &&= value?.known === true;
      return value?.text ?? whole;
    };
    const text =
      dialect === "cmd"
        ? word.replaceAll('"', "").replace(/%(\w+)%/g, fill)
        : word.replace(
            /'([^']*)'|"([^"]*)"|[^"']+/g,
            (bare, single, double) =>
              single ??
              (double ?? bare.replace(/^~/, "$$HOME")).replace(/\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)\}/gi, fill),
          );
    return { text: text.replaceAll("\\", "/"), known };
  }

  function matches(path: Argument, suffix = ""): Argument[] {
    if (!path.known || !/[*?]/.test(path.text + suffix)) return [path];
    const pattern =
      escapeGlob(path.text)
        .replace(/\\([*?])/g, "$1")
        .replace(/\*\.\*$/, "*") + suffix;
    return (
      expandGlob(disk, scope, pattern, { hidden: true, ignoresCase: true })?.map(literal) ?? [{ ...path, known: false }]
    );
  }

  /** Returns the files that it hands down a pipe. */
  function run([name = "", ...words]: string[], piped: Argument[] | undefined): Argument[] | undefined {
    const isOption = (word: string): boolean => (dialect === "cmd" ? /^(\/\w(:\S+)?)+$/ : /^-\w|^\/[sqf]$/i).test(word);
    const has = (option: RegExp): boolean => words.some((word) => isOption(word) && option.test(word));
    const paths = words
      .filter((word, at) => !isOption(word) && !VALUED.test(words[at - 1] ?? "") && !/^\d?>/.test(word))
      .map(expand);
    const isDeep = has(/^-r|\/s/i);
    const isFolder = (path: Argument): boolean => disk.stat(disk.locate(scope, path) ?? "")?.isDirectory() ?? false;
    const filter = words.find((_, at) => /^-filter$/i.test(words[at - 1] ?? ""));
    const passes = ({ text, known }: Argument): boolean =>
      !filter || !known || globMatcher(`*${expand(filter).text}`, true).test(text);
    const inner = words.findIndex((word) => /^(\/c|-c|-command)$/i.test(word));

    if (words[0] === "=")
      variables.set(
        name.slice(1).toLowerCase(),
        words.length === 2 ? expand(words[1] ?? "") : { text: name, known: false },
      );
    else if (/^set$/i.test(name)) {
      const [, key = "", value = ""] = /^"?(\w+)=(.*?)"?$/.exec(words.join(" ")) ?? [];
      variables.set(key.toLowerCase(), expand(value));
    } else if (CHANGES_FOLDER.test(name) && paths[0]) {
      scope.readable &&= paths[0].known;
      if (isAbsolute(paths[0].text)) scope.folder = paths[0].text;
      else scope.changeFolder(paths[0]);
    } else if (/^(cmd|pwsh|powershell)(\.exe)?$/i.test(name) && inner >= 0) {
      followWindows(
        words
          .slice(inner + 1)
          .join(" ")
          .replace(/^(["'])(.*)\1$/s, "$2"),
        /^cmd/i.test(name) ? "cmd" : "powershell",
        shell,
      );
    } else if (LISTS.test(name)) {
      const listed = (paths.length > 0 ? paths : [literal(".")]).flatMap((path) => {
        if (/^(get-item|gi)$/i.test(name)) return matches(path);
        if (isFolder(path)) return matches(path, isDeep ? "/**" : "/*");
        return matches(isDeep ? inEveryFolder(path) : path);
      });
      return listed.filter((path) => passes(path) && !(has(/^-file$/i) && isFolder(path)));
    } else if (NARROWS.test(name)) return piped;
    else if (REMOVES.test(name) && !has(/^-whatif$/i)) {
      const isDel = dialect === "cmd" && /^(del|erase)$/i.test(name);
      const named = paths.flatMap((path) => {
        if (!isDel) return has(/^-literalpath$/i) ? path : matches(path);
        return isFolder(path) ? matches(path, isDeep ? "/**" : "/*") : matches(isDeep ? inEveryFolder(path) : path);
      });
      const targets = paths.length > 0 ? named : (piped ?? [{ text: "$input", known: false }]);
      for (const target of targets) disk.delete(scope, target, isDel ? "file" : isDeep ? "tree" : "entry");
    } else if (/::Delete\(/i.test(name)) disk.cannotTell(scope, `$(${name})`);
    else if (dialect === "cmd") {
      // As after `if exist x` or `for … do`.
      const start = /^(if|for|do|else)$/i.test(name) ? words.findIndex((word) => REMOVES.test(word)) : -1;
      if (start >= 0) run(words.slice(start), undefined);
    }
    return undefined;
  }

  let [words, piped, depth]: [string[], Argument[] | undefined, number] = [[], undefined, 0];
  for (const token of [...(source.match(TOKENS[dialect]) ?? []), "\n"]) {
    disk.step();
    // The block of a filter is passed over, with the filter's input as its result.
    if (depth > 0 || (token === "{" && NARROWS.test(words[0] ?? "")))
      depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    else if (/^([\n;|&{}(]|&&|\|\|)$/.test(token)) {
      const passed = run(words, piped);
      [words, piped] = [[], token === "|" ? passed : undefined];
    } else if (!token.startsWith("#")) words.push(words.length === 0 ? token.replace(/^@/, "") : token);
  }
}

function inEveryFolder(path: Argument): Argument {
  return { ...path, text: path.text.replace(/[^/]*$/, "**/$&") };
}
