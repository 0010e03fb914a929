import { basename, dirname, join, resolve } from "node:path";
import { quote } from "../../recognise/shell/rewrite.ts";
import { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { type Disk, literal } from "./disk.ts";
import { escapeGlob, expandGlob } from "./glob.ts";
import { FRESH_FILE } from "./printers.ts";
import { FRESH } from "./words.ts";

// Python, JavaScript and their like are read just far enough to tell which paths reach a call that deletes.

export interface Program {
  language: string;
  disk: Disk;
  scope: Scope;
  file: Argument | undefined;
  args: readonly Argument[];
  /** False if the shell fills in something that we do not know. */
  isExact: boolean;
  shell(source: string, scope: Scope): void;
}

/** Every text that an expression may stand for. Undefined if that cannot be told. */
type Texts = string[] | undefined;

interface Value {
  /** As in `os.path.join`, with the arguments of any call left out. */
  name: string;
  texts: Texts;
  /** Those of a list. */
  items?: Value[];
}

const STRING = String.raw`[rbfRBF]{0,2}(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\x60(?:\\.|[^\x60\\])*\x60`;
const tokensAfter = (comment: string): RegExp =>
  new RegExp(String.raw`(${comment})|${STRING}|[\p{L}\w$]+|=>|[=!<>+]=+|::|\n|\S`, "gu");
const SCRIPT_TOKENS = tokensAfter("#.*");
const JAVASCRIPT_TOKENS = tokensAfter(String.raw`//.*|/\*[\s\S]*?\*/`);
const MOST_TEXTS = 20_000;

const DELETES_TREE =
  /(^|\.)(rmtree|rm_rf?|remove_tree|remove_dir|rimraf(\.sync|Sync)?|emptyDir(Sync)?|removeSync)$|^(Deno|fse?|fs-extra)\.remove$/;
const DELETES = /(^|\.)(unlink|rm|rmdir)(Sync)?$|^(os\.remove(dirs)?|File\.delete|FileUtils\.rm_f)$/;
const STARTS_PROGRAM =
  /^(os\.(system|popen)|system|subprocess\.\w+)$|(^|\.)(exec|spawn|execFile)Sync$|^(child_process\.|cp\.)?(exec|spawn)$/;
const KEEPS_VALUE =
  /^(str|String|list|sorted|reversed|fspath|abspath|realpath|normpath|normalize|absolute|filter|sort|toString|as_posix)$/;

export function followSource(source: string, program: Program, variables = new Map<string, Value>()): Texts {
  const { language, disk, scope, file } = program;
  const pattern = language === "javascript" ? JAVASCRIPT_TOKENS : SCRIPT_TOKENS;
  const tokens = Array.from(source.matchAll(pattern)).flatMap(([token, comment]) => (comment ? [] : token));
  const variable = (name: string): Texts => known(scope.get(name, true));
  const here = (): Texts => (scope.readable ? [scope.folder] : undefined);
  const self = (): Texts => combine([here(), known(file && [file])], resolve);
  let at = 0;

  function take(...wanted: string[]): boolean {
    const isNext = wanted.includes(tokens[at] ?? "");
    if (isNext) at++;
    return isNext;
  }

  /** What stands between commas, up to a closing bracket. Anything but one plain expression is unknown. */
  function sequence(): Value[] {
    const items: Value[][] = [[]];
    while (at < tokens.length && !take(")", "]", "}")) {
      if (take(",")) items.push([]);
      else if (!take("\n")) items.at(-1)?.push(statement());
    }
    return items.flatMap((item) =>
      item.length > 1 ? { name: item.map(({ name }) => name).join(" "), texts: undefined } : item,
    );
  }

  function statement(): Value {
    disk.step();
    const [name = "", next] = [tokens[at], tokens[at + 1]];
    const isBinding = next === "=" && !/^[(,.]$/.test(tokens[at - 1] ?? "");
    if (isBinding || (/^(in|of)$/.test(next ?? "") && /^(for|const|let|var)$/.test(tokens[at - 1] ?? ""))) {
      at += 2;
      const value = expression();
      const isPlain = !isBinding || /^([\n;,)}]|)$/.test(tokens[at] ?? "");
      // Either of two assignments may be the one that ran.
      const earlier = isBinding && variables.has(name) ? variables.get(name)?.texts : [];
      variables.set(name, {
        ...value,
        texts: isPlain && earlier && value.texts ? [...earlier, ...value.texts] : undefined,
      });
      return { name, texts: undefined };
    }
    if (name === "for" && tokens.slice(at + 6, at + 11).join("") === "inos.walk(") return walk();
    if (next === "+=") variables.set(name, { name, texts: undefined });
    if (take("def", "function")) {
      while (at < tokens.length && !take(")")) variables.delete(tokens[at++] ?? "");
      return { name, texts: undefined };
    }
    const value = expression();
    if (take("as")) variables.set(tokens[at++] ?? "", value);
    return value;
  }

  /** In `for folder, _, names in os.walk(top)`, any name may go with any folder. */
  function walk(): Value {
    const [, folder = "", , inner = "", , names = ""] = tokens.slice(at, at + 6);
    at += 11;
    const [top] = sequence();
    const paths = resultOf("rglob", top?.texts, [["*"]], undefined);
    const each = (part: (path: string) => string): Value => ({
      name: "",
      texts: paths && [...new Set(paths.map(part))],
    });
    variables.set(folder, each(dirname));
    for (const name of [inner, names])
      variables.set(
        name,
        each((path) => basename(path)),
      );
    return { name: "", texts: undefined };
  }

  function expression(): Value {
    let value = chain();
    for (let sign = tokens[at]; take("+", "/"); sign = tokens[at]) {
      value = { name: "", texts: combine([value.texts, chain().texts], sign === "+" ? (a, b) => a + b : joinFromRoot) };
    }
    return value;
  }

  function chain(): Value {
    take("await", "new");
    let value = primary();
    for (let receiver: Value | undefined; ; ) {
      if (tokens[at] === "\n" && tokens[at + 1] === ".") at++;
      if (take(".", "::")) [receiver, value] = [value, member(value, tokens[at++] ?? "")];
      else if (take("[")) value = element(value, sequence());
      else if (take("(")) {
        const parameter = tokens.slice(at, at + 4).find((token) => !/^(\(|async|function)$/.test(token));
        if (receiver && parameter && /\.(forEach|map)$/.test(value.name)) variables.set(parameter, receiver);
        value = call(value.name, receiver, sequence());
      } else if (
        /^(perl|ruby)$/.test(language) &&
        /^(unlink|glob|rmtree|FileUtils\.\w+)$/.test(value.name) &&
        /^[\w"'$@<]/.test(tokens[at] ?? "")
      ) {
        return call(value.name, undefined, [expression()]);
      } else return value;
    }
  }

  function primary(): Value {
    const token = tokens[at] ?? "";
    if (/^[)\]},]$/.test(token)) return { name: "", texts: undefined };
    at++;
    if (/^[([{]$/.test(token)) {
      const items = sequence();
      const texts =
        token !== "{" && items.every((item) => item.texts) ? items.flatMap((item) => item.texts ?? []) : undefined;
      return { name: items.map(({ name }) => name).join(" "), texts, items };
    }
    if (token.length > 1 && /["'`]$/.test(token)) return { name: "", texts: string(token) };
    if (token === "__file__" || token === "__filename") return { name: token, texts: self() };
    if (token === "__dirname") return { name: token, texts: self()?.map(dirname) };
    return comprehended(token) ?? variables.get(token) ?? { name: token, texts: undefined };
  }

  /** In `[os.remove(f) for f in …]` the name is used before it is bound. */
  function comprehended(name: string): Value | undefined {
    const ahead = tokens.slice(at, at + 12);
    const bound = ahead.findIndex(
      (token, index) =>
        token === "for" && ahead[index - 1] === ")" && ahead[index + 1] === name && ahead[index + 2] === "in",
    );
    if (bound < 0) return undefined;
    const back = at;
    at += bound + 3;
    const value = expression();
    at = back;
    return value;
  }

  function string(token: string): Texts {
    const [, prefix = "", mark, body = ""] = /^(\w*)("""|'''|["'`])(.*)\2$/s.exec(token) ?? [];
    const text = /r/i.test(prefix) ? body : body.replace(/\\(["'`\\])/g, "$1");
    if (mark !== "`" && !/f/i.test(prefix)) {
      const mayInterpolate = !program.isExact || (mark === '"' && !/^(python|javascript)$/.test(language));
      return mayInterpolate && /\$|#\{/.test(text) ? undefined : [text];
    }
    const pieces = text.split(mark === "`" ? /\$\{([^}]*)\}/ : /\{([^}]*)\}/);
    return combine(
      pieces.map((piece, index) => (index % 2 === 0 ? [piece] : followSource(piece, program, variables))),
      (a, b) => a + b,
    );
  }

  function member({ name: owner, texts }: Value, key: string): Value {
    const name = `${owner}.${key}`;
    if (owner === "process.env") return { name, texts: variable(key) };
    if (name === "import.meta.dirname") return { name, texts: self()?.map(dirname) };
    if (key === "argv") {
      const skipped = language === "javascript" && file ? ["", ""] : [""];
      const items = [...skipped.map(literal), ...program.args].map((arg) => ({ name: "", texts: known([arg]) }));
      return { name, texts: undefined, items };
    }
    if (key === "parent") return { name, texts: texts?.map(dirname) };
    return { name, texts: key === "name" && texts?.[0] === FRESH_FILE ? texts : undefined };
  }

  function element({ name, items }: Value, [index]: Value[]): Value {
    if (name === "os.environ" || name === "process.env") return { name: "", texts: variable(index?.texts?.[0] ?? "") };
    return items?.[Number(index?.name || Number.NaN)] ?? { name: "", texts: undefined };
  }

  function call(name: string, receiver: Value | undefined, args: Value[]): Value {
    const isMethod =
      language === "python" &&
      receiver !== undefined &&
      !/^(os|shutil)$/.test(receiver.name) &&
      /\.(unlink|rmdir)$/.test(name);
    const isImported = name === "remove" && /from os import [^\n]*remove/.test(source);
    const isTree = DELETES_TREE.test(name) || args.some((arg) => /\brecursive\b/.test(arg.name));
    if (DELETES_TREE.test(name) || DELETES.test(name) || isImported) {
      const { texts, name: given = "" } = (isMethod ? receiver : args[0]) ?? {};
      const extent = isTree ? "tree" : /dir/i.test(name) ? "entry" : "file";
      const isTemporary = /te?mp(?!l)/i.test(given) && /tempfile|mkdtemp|tmpdir/.test(source);
      if (!texts && extent !== "entry" && !isTemporary) disk.cannotTell(scope, `$(${name})`, isTree);
      for (const text of texts ?? []) disk.delete(scope, literal(text), extent);
    } else if (name === "map" && DELETES.test(args[0]?.name ?? "")) call(args[0]?.name ?? "", undefined, args.slice(1));
    else if (STARTS_PROGRAM.test(name)) start(args);
    else if (/^(os|process)\.chdir$/.test(name))
      scope.changeFolder({ text: args[0]?.texts?.[0] ?? "-", known: args[0]?.texts?.length === 1 });
    // `require("node:fs")` goes by the name `fs`.
    if (/^(require|import|__import__)$/.test(name))
      return { name: args[0]?.texts?.[0]?.replace("node:", "") ?? "", texts: undefined };
    return {
      name: "",
      texts: resultOf(
        name.slice(name.lastIndexOf(".") + 1),
        receiver?.texts,
        args.map(({ texts }) => texts),
        args.at(-1),
      ),
    };
  }

  function start([first, second]: Value[]): void {
    const words = first?.items ?? (first && second?.items && second.texts ? [first, ...second.items] : undefined);
    const line = words?.map(({ texts }) => texts?.map(quote).join(" ") ?? '"$unknown"').join(" ");
    for (const code of line ? [line] : (first?.texts ?? [])) program.shell(code, new Scope(scope, true));
    if (!line && !first?.texts && /["'`]rm -/.test(source)) disk.cannotTell(scope, "$(rm)");
  }

  function resultOf(method: string, receiver: Texts, args: Texts[], last: Value | undefined): Texts {
    const [first] = args;
    const subject = receiver ?? first;
    const matching = (patterns: Texts, hidden = true): Texts => {
      const found = patterns?.map((one) => expandGlob(disk, scope, one, { hidden }));
      return found?.every(Boolean) ? found.flatMap((paths) => paths ?? []) : undefined;
    };
    const below = (patterns: Texts): Texts =>
      matching(combine([receiver?.map(escapeGlob), patterns], (a, b) => `${a}/${b}`));
    if (/^(mkdtemp|mkstemp|mktemp|TemporaryDirectory|NamedTemporaryFile)/.test(method)) return [FRESH_FILE];
    if (/^(uuid4|randomUUID|getpid)$/.test(method)) return [FRESH];
    if (/^(gettempdir|tmpdir)$/.test(method)) return variable("TMPDIR") ?? ["/tmp"];
    if (/^(home|homedir)$/.test(method)) return variable("HOME");
    if (/^(cwd|getcwd)$/.test(method)) return here();
    if (method === "getenv") return variable(first?.[0] ?? "");
    if (method === "expanduser")
      return subject?.map((text) => text.replace(/^~(?=\/|$)/, () => variable("HOME")?.[0] ?? "~"));
    if (method === "dirname") return combine([here(), first], resolve)?.map(dirname);
    if (/^(Path|join|joinpath|resolve)$/.test(method)) {
      if (method === "join" && receiver) return undefined;
      return combine(
        [receiver ?? ["."], ...args],
        language === "javascript" && method === "join" ? (a, b) => (a === "." ? b : join(a, b)) : joinFromRoot,
      );
    }
    if (/^(listdir|readdir|readdirSync)$/.test(method) && !/recursive|withFileTypes/.test(last?.name ?? "")) {
      const folders = (args.length > 0 ? first : ["."])?.map((text) => disk.locate(scope, literal(text)));
      return folders?.every(Boolean) ? folders.flatMap((folder) => disk.names(folder ?? "")) : undefined;
    }
    if (method === "iterdir") return below(["*"]);
    if (method === "rglob") return below(first?.map((one) => `**/${one}`));
    if (/^(i?glob|globSync)$/.test(method))
      return receiver ? below(first) : /root_dir|cwd/.test(last?.name ?? "") ? undefined : matching(first, false);
    return KEEPS_VALUE.test(method) ? subject : undefined;
  }

  const values: Value[] = [];
  while (at < tokens.length) values.push(...sequence());
  return values.length === 1 ? values[0]?.texts : undefined;
}

function known(values: readonly Argument[] | undefined): Texts {
  return values?.every((value) => value.known) ? values.map(({ text }) => text) : undefined;
}

function joinFromRoot(folder: string, path: string): string {
  return path.startsWith("/") ? path : join(folder, path);
}

/** Each with each. */
function combine(parts: readonly Texts[], put: (a: string, b: string) => string): Texts {
  return parts.reduce((all, next) =>
    all && next && all.length * next.length <= MOST_TEXTS ? all.flatMap((a) => next.map((b) => put(a, b))) : undefined,
  );
}
