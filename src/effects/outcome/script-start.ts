import { posix } from "node:path";
import type { Signs } from "../write.ts";

const MOST_LINES = 60;

/**
 * How the output begins when a script could not be loaded. `file` must be the script itself, since it may have run
 * another. Where there is a `line`, those before it did run.
 */
const LOAD_FAILURES = [
  // Python compiles a whole file first, and has no traceback to show.
  /^ {2}File "(?<file>.*)", line \d+\n(?: {4}.*\n)*(?<reason>(?:Syntax|Indentation|Tab)Error: .*)/,
  /^Traceback .*\n {2}File "(?<file>.*)", line (?<line>\d+), in <module>\n(?: {4}.*\n| {2}File "(?:.*\/lib\/python.*, in <module>|.*\.py", line \d+)\n)*(?<reason>(?:ModuleNotFound|Import|Syntax|Indentation)Error: .*)/,
  /^(?<reason>\S*python[\d.]*: No module named (?<file>\w+))$/,
  // So does Node, and it resolves every `import` statement before it runs any module.
  /^(?<file>.*):\d+\n(?:.*\n){0,4}(?<reason>SyntaxError\b.*)\n +at (?:wrapSafe|compileSourceTextModule|parseTypeScript|makeContextifyScript|\S*[iI]nstantiate) /,
  /^node:.*\n.*\n.*\n(?<reason>Error \[ERR_MODULE_NOT_FOUND\]: .* imported from (?<file>.*))\n(?: +at .*\n)* +at (?:ModuleJob\.(?:syncLink|_link)|ModuleWrap\.)/,
  /^node:.*\n.*\n.*\n(?<reason>Error: Cannot find module '(?<file>.*)')\n(?: +at .*\n)+.*\n +requireStack: \[\]/,
  /^node:.*\n.*\n.*\n(?<reason>Error: Cannot find module .*)\nRequire stack:\n- .*\n(?: +at .*\(node:.*\n)+ +at (?:Object\.<anonymous> \()?(?<file>\/.*|\[eval\]):(?<line>\d+):/,
  // bash runs each command as soon as it has read it. dash's line numbers prove nothing: they restart in backquotes.
  /^(?<reason>(?<file>[^:\n]*): line (?<line>\d+): (?:syntax error(?::| near)|unexpected EOF).*)/,
  /^(?<reason>\S*sh: (?:0: cannot open )?(?<file>[^:\n]*): No such file.*)$/,
];
const INLINE = /^(?:<string>|<stdin>|\[eval1?\]|\[stdin\])$/;

/** The line that proves that a script stopped before its own work. */
export function failedToLoad({ script, startLines = 0 }: Signs, lines: readonly string[]): string | undefined {
  const output = lines.slice(0, MOST_LINES).join("\n");
  return LOAD_FAILURES.map((failure) => failure.exec(output)?.groups ?? {}).find(({ file, line = 0 }) => {
    const name = file && posix.basename(file).replace(INLINE, "-");
    return name && (name === script || `${name}.py` === script) && Number(line) <= Number(startLines);
  })?.reason;
}
