import { dirname, join, resolve } from "node:path";
import { literal } from "../disk.ts";
import { escapeGlob, expandGlob } from "../glob.ts";
import { FRESH_FILE } from "../printers.ts";
import { FRESH } from "../words.ts";
import { combine, joinFromRoot, known, type Program, type Texts, unknown, unnamed, type Value } from "./value.ts";

// The paths that the languages' own variables and functions give.

interface Call {
  method: string;
  receiver: Texts;
  args: Texts[];
  /** The names in its last argument, where options go. */
  options: string;
}

/** By the name of the method. */
const RESULTS: [RegExp, (program: Program, call: Call) => Texts][] = [
  [/^(mkdtemp|mkstemp|mktemp|TemporaryDirectory|NamedTemporaryFile)/, () => [FRESH_FILE]],
  [/^(uuid4|randomUUID|getpid)$/, () => [FRESH]],
  [/^(gettempdir|tmpdir)$/, (program) => variable(program, "TMPDIR") ?? ["/tmp"]],
  [/^(home|homedir)$/, (program) => variable(program, "HOME")],
  [/^(cwd|getcwd)$/, here],
  [/^getenv$/, (program, { args }) => variable(program, args[0]?.[0] ?? "")],
  [/^expanduser$/, expandedUser],
  [/^dirname$/, (program, { args }) => combine([here(program), args[0]], resolve)?.map(dirname)],
  [/^(Path|join|joinpath|resolve)$/, joinedPath],
  [/^(listdir|readdir|readdirSync)$/, listed],
  [/^iterdir$/, (program, { receiver }) => below(program, receiver, ["*"])],
  [/^rglob$/, (program, { receiver, args }) => anywhereBelow(program, receiver, args[0])],
  [/^(i?glob|globSync)$/, globbed],
  [
    /^(str|String|list|sorted|reversed|fspath|abspath|realpath|normpath|normalize|absolute|filter|sort|toString|as_posix)$/,
    (_, { receiver, args }) => receiver ?? args[0],
  ],
];

export function resultOf(program: Program, name: string, receiver: Value | undefined, args: Value[]): Texts {
  const method = name.slice(name.lastIndexOf(".") + 1);
  const result = RESULTS.find(([methods]) => methods.test(method))?.[1];
  const options = args.at(-1)?.name ?? "";
  return result?.(program, { method, receiver: receiver?.texts, args: args.map(({ texts }) => texts), options });
}

export function builtIn(program: Program, name: string): Value | undefined {
  if (name === "__file__" || name === "__filename") return { name, texts: ownFile(program) };
  return name === "__dirname" ? { name, texts: ownFile(program)?.map(dirname) } : undefined;
}

export function memberOf(program: Program, { name: owner, texts }: Value, key: string): Value {
  const name = `${owner}.${key}`;
  if (owner === "process.env") return { name, texts: variable(program, key) };
  if (name === "import.meta.dirname") return { name, texts: ownFile(program)?.map(dirname) };
  if (key === "argv") {
    const skipped = program.language === "javascript" && program.file ? ["", ""] : [""];
    const items = [...skipped.map(literal), ...program.args].map((arg) => unnamed(known([arg])));
    return { name, texts: undefined, items };
  }
  if (key === "parent") return { name, texts: texts?.map(dirname) };
  return { name, texts: key === "name" && texts?.[0] === FRESH_FILE ? texts : undefined };
}

export function elementOf(program: Program, { name, items }: Value, [index]: Value[]): Value {
  if (name === "os.environ" || name === "process.env") return unnamed(variable(program, index?.texts?.[0] ?? ""));
  return items?.[Number(index?.name || Number.NaN)] ?? unknown();
}

export function anywhereBelow(program: Program, folders: Texts, patterns: Texts): Texts {
  const deep = patterns?.map((one) => `**/${one}`);
  return below(program, folders, deep);
}

function variable({ scope }: Program, name: string): Texts {
  return known(scope.get(name, true));
}

function here({ scope }: Program): Texts {
  return scope.readable ? [scope.folder] : undefined;
}

function ownFile(program: Program): Texts {
  return combine([here(program), known(program.file && [program.file])], resolve);
}

function expandedUser(program: Program, { receiver, args }: Call): Texts {
  const home = (): string => variable(program, "HOME")?.[0] ?? "~";
  return (receiver ?? args[0])?.map((text) => text.replace(/^~(?=\/|$)/, home));
}

function joinedPath({ language }: Program, { method, receiver, args }: Call): Texts {
  // A string's or a list's `join`.
  if (method === "join" && receiver) return undefined;
  const ignoresRoot = language === "javascript" && method === "join";
  return combine([receiver ?? ["."], ...args], ignoresRoot ? (a, b) => (a === "." ? b : join(a, b)) : joinFromRoot);
}

function listed({ disk, scope }: Program, { args, options }: Call): Texts {
  if (/recursive|withFileTypes/.test(options)) return undefined;
  const folders = (args.length > 0 ? args[0] : ["."])?.map((text) => disk.locate(scope, literal(text)));
  return folders?.every(Boolean) ? folders.flatMap((folder) => disk.names(folder ?? "")) : undefined;
}

function globbed(program: Program, { receiver, args: [patterns], options }: Call): Texts {
  if (receiver) return below(program, receiver, patterns);
  return /root_dir|cwd/.test(options) ? undefined : matching(program, patterns, { hidden: false });
}

function below(program: Program, folders: Texts, patterns: Texts): Texts {
  const whole = combine([folders?.map(escapeGlob), patterns], (a, b) => `${a}/${b}`);
  return matching(program, whole, { hidden: true });
}

function matching({ disk, scope }: Program, patterns: Texts, options: { hidden: boolean }): Texts {
  const found = patterns?.map((one) => expandGlob(disk, scope, one, options));
  return found?.every(Boolean) ? found.flatMap((paths) => paths ?? []) : undefined;
}
