import { quote } from "../../../recognise/shell/rewrite.ts";
import { Scope } from "../../../recognise/shell/scope.ts";
import { literal } from "../disk.ts";
import { resultOf } from "./library.ts";
import { type Program, unknown, unnamed, type Value } from "./value.ts";

const DELETES_TREE =
  /(^|\.)(rmtree|rm_rf?|remove_tree|remove_dir|rimraf(\.sync|Sync)?|emptyDir(Sync)?|removeSync)$|^(Deno|fse?|fs-extra)\.remove$/;
const DELETES = /(^|\.)(unlink|rm|rmdir)(Sync)?$|^(os\.remove(dirs)?|File\.delete|FileUtils\.rm_f)$/;
const STARTS_PROGRAM =
  /^(os\.(system|popen)|system|subprocess\.\w+)$|(^|\.)(exec|spawn|execFile)Sync$|^(child_process\.|cp\.)?(exec|spawn)$/;

interface Call {
  name: string;
  receiver?: Value;
  args: Value[];
}

/** Notes what a call in `source` deletes, starts or changes, and returns its value. */
export function followCall(program: Program, source: string, call: Call): Value {
  const { name, receiver, args } = call;
  const [first = unknown(), ...rest] = args;
  const isImportedRemove = name === "remove" && /from os import [^\n]*remove/.test(source);
  if (DELETES_TREE.test(name) || DELETES.test(name) || isImportedRemove) noteDelete(program, source, call);
  else if (name === "map" && DELETES.test(first.name)) followCall(program, source, { name: first.name, args: rest });
  else if (STARTS_PROGRAM.test(name)) followStart(program, source, args);
  else if (/^(os|process)\.chdir$/.test(name))
    program.scope.changeFolder({ text: first.texts?.[0] ?? "-", known: first.texts?.length === 1 });
  // `require("node:fs")` goes by the name `fs`.
  if (/^(require|import|__import__)$/.test(name)) return unknown(first.texts?.[0]?.replace("node:", ""));
  return unnamed(resultOf(program, name, receiver, args));
}

function noteDelete({ language, disk, scope }: Program, source: string, { name, receiver, args }: Call): void {
  const isMethodOfPath =
    language === "python" &&
    receiver !== undefined &&
    !/^(os|shutil)$/.test(receiver.name) &&
    /\.(unlink|rmdir)$/.test(name);
  const target = (isMethodOfPath ? receiver : args[0]) ?? unknown();
  const isTree = DELETES_TREE.test(name) || args.some((arg) => /\brecursive\b/.test(arg.name));
  const extent = isTree ? "tree" : /dir/i.test(name) ? "entry" : "file";
  const isTemporary = /te?mp(?!l)/i.test(target.name) && /tempfile|mkdtemp|tmpdir/.test(source);
  if (!target.texts && extent !== "entry" && !isTemporary) disk.cannotTell(scope, `$(${name})`, isTree);
  for (const text of target.texts ?? []) disk.delete(scope, literal(text), extent);
}

function followStart({ disk, scope, shell }: Program, source: string, [first, second]: Value[]): void {
  const words = first?.items ?? (first && second?.items && second.texts ? [first, ...second.items] : undefined);
  const line = words?.map(({ texts }) => texts?.map(quote).join(" ") ?? '"$unknown"').join(" ");
  for (const code of line ? [line] : (first?.texts ?? [])) shell(code, new Scope(scope, true));
  if (!line && !first?.texts && /["'`]rm -/.test(source)) disk.cannotTell(scope, "$(rm)");
}
