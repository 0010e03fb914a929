import { Scope } from "../../recognise/shell/scope.ts";
import { type Command, getopt, linesOf } from "./command.ts";
import { literal } from "./disk.ts";

const VALUED = "I J n P L d a E s max-args max-procs delimiter arg-file";

/** Runs the command on what flows in. */
export function followXargs(command: Command): void {
  const { args, environment, place } = command;
  const [program] = getopt(args, VALUED).operands;
  if (!program) return;
  const start = args.indexOf(program);
  const { has, values } = getopt(args.slice(0, start), VALUED);
  const [file] = values("a", "arg-file");
  const text = file ? command.read(file) : command.input();
  const mark = values("I", "J", "replace")[0]?.text ?? (has("i", "replace") ? "{}" : undefined);
  const separator = has("0", "null")
    ? "\0"
    : values("d", "delimiter")[0]?.text.replace("\\n", "\n").replace("\\0", "\0");
  const items =
    text === undefined
      ? [{ text: `$(${place.stdin?.text ?? "xargs"})`, known: false }]
      : split(text, separator, mark).map(literal);

  const words = args.slice(start);
  const size = mark || has("L") ? 1 : Number(values("n", "max-args")[0]?.text) || items.length;
  for (let at = 0; at < items.length; at += size) {
    const batch = items.slice(at, at + size);
    const [item = literal("")] = batch;
    const filled = words.map((word) =>
      mark && word.text.includes(mark)
        ? { text: word.text.replaceAll(mark, () => item.text), known: word.known && item.known }
        : word,
    );
    command.runs(mark ? filled : [...words, ...batch], { ...place, scope: new Scope(environment), stdin: undefined });
  }
}

function split(text: string, separator: string | undefined, mark: string | undefined): string[] {
  if (separator) return linesOf(text, separator);
  const items = text.match(mark ? /\S.*/g : /(?:"[^"]*"|'[^']*'|\\.|\S)+/g) ?? [];
  return items.map((item) => item.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3"));
}
