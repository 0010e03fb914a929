import { basename, dirname } from "node:path";
import { RE2JS } from "re2js";
import { asLines, type Command, getopt, linesOf } from "./command.ts";
import { literal, physical } from "./disk.ts";
import { printTopLevel } from "./git.ts";
import { count, FRESH } from "./words.ts";

/** What a program prints. Undefined if it is used in a way that is not followed here. */
type Printer = (command: Command) => string | undefined;

export const FRESH_FILE = `/tmp/tmp.${FRESH}`;
const DAYS: Record<string, number> = { day: 1, d: 1, week: 7, w: 7 };

/** The programs that commonly name the files for a delete. All their arguments are known. */
export const PRINTERS = new Map<string, Printer>(
  Object.entries({
    mktemp: () => asLines([FRESH_FILE]),
    uuidgen: () => asLines([FRESH]),
    pwd: ({ environment: { readable, folder } }) => (readable ? asLines([folder]) : undefined),
    dirname: ({ args }) => asLines(getopt(args).operands.map(({ text }) => dirname(text))),
    basename({ args }) {
      const { operands, hasOnly } = getopt(args);
      return operands[0] && hasOnly("") ? asLines([basename(operands[0].text, operands[1]?.text)]) : undefined;
    },
    realpath: resolved,
    readlink: (command) => (getopt(command.args).has("f", "e", "m") ? resolved(command) : undefined),
    seq({ args, disk }) {
      const numbers = args.map(({ text }) => Number(text));
      const [from = 1, stride = 1] = numbers.slice(0, -1);
      return numbers.every(Number.isInteger) && stride
        ? asLines(count(from, numbers.at(-1) ?? 0, stride, disk))
        : undefined;
    },
    printf({ args }) {
      const [format = "", ...values] = args.map(({ text }) => text);
      if (!/^[^%]*%s[^%]*$/.test(format)) return undefined;
      const plain = format.replaceAll("\\n", "\n").replaceAll("\\0", "\0");
      return values.map((value) => plain.replace("%s", () => value)).join("");
    },
    cat: (command) => (getopt(command.args).hasOnly("") ? textOf(command, getopt(command.args).operands) : undefined),
    head: (command) => cut(command, (lines, amount) => lines.slice(0, Number(amount))),
    tail: (command) =>
      cut(command, (lines, amount) =>
        lines.slice(Math.max(0, amount.startsWith("+") ? Number(amount) - 1 : lines.length - Math.abs(Number(amount)))),
      ),
    sort(command) {
      const { operands, has, hasOnly } = getopt(command.args);
      const text = hasOnly("r u V") ? textOf(command, operands) : undefined;
      if (text === undefined) return undefined;
      const lines = has("u") ? [...new Set(linesOf(text))] : linesOf(text);
      lines.sort(has("V") ? new Intl.Collator("en", { numeric: true }).compare : undefined);
      return asLines(has("r") ? lines.reverse() : lines);
    },
    git: printTopLevel,
    ls,
    grep,
    date,
  } satisfies Record<string, Printer>),
);

function textOf({ input, read }: Command, files: Command["args"]): string | undefined {
  const texts = files.length > 0 ? files.map(read) : [input()];
  return texts.includes(undefined) ? undefined : texts.join("");
}

function resolved({ args, disk, environment }: Command): string | undefined {
  const { operands, hasOnly } = getopt(args);
  const paths = operands.flatMap((operand) => disk.locate(environment, operand) ?? []);
  return hasOnly("f e m") && paths.length === operands.length
    ? asLines(paths.map((path) => physical(path, true)))
    : undefined;
}

function cut(command: Command, take: (lines: string[], amount: string) => string[]): string | undefined {
  const args = command.args.map(({ text }, at, all) =>
    literal(all[at - 1]?.text === "-n" ? text : text.replace(/^-(?=\d)/, "-n")),
  );
  const { operands, values, hasOnly } = getopt(args, "n lines");
  const amount = values("n", "lines")[0]?.text ?? "10";
  const text =
    hasOnly("n lines") && operands.length < 2 && /^[-+]?\d+$/.test(amount) ? textOf(command, operands) : undefined;
  // A backup that the call has just made pushes another one over the edge, so any line may be taken.
  return text === undefined || command.mayHaveShifted() ? text : asLines(take(linesOf(text), amount));
}

function ls({ args, disk, environment }: Command): string | undefined {
  const { operands, has, hasOnly } = getopt(args);
  const named = (operands.length > 0 ? operands : [literal(".")]).map((one) => ({
    name: one.text,
    path: disk.locate(environment, one) ?? "",
  }));
  if (!hasOnly("1 A d r t") || named.some(({ path }) => !path)) return undefined;
  const folder = has("d") ? undefined : named.find(({ path }) => disk.stat(path, true)?.isDirectory());
  if (folder && named.length > 1) return undefined;
  const inside = folder && disk.names(folder.path).filter((name) => has("A") || !name.startsWith("."));
  const files = (inside?.map((name) => ({ name, path: `${folder?.path}/${name}` })) ?? named).flatMap(
    ({ name, path }) => {
      const stats = disk.stat(path);
      return stats ? [{ name, time: has("t") ? stats.mtimeMs : 0 }] : [];
    },
  );
  const names = files.sort((a, b) => b.time - a.time || (a.name < b.name ? -1 : 1)).map(({ name }) => name);
  return asLines(has("r") ? names.reverse() : names);
}

function grep(command: Command): string | undefined {
  const { operands, values, has, hasOnly } = getopt(command.args, "e");
  const patterns = (has("e") ? values("e") : operands.splice(0, 1)).map(({ text }) => {
    if (has("F")) return RE2JS.quote(text);
    // A basic expression has the backslashes of these the other way round.
    return has("E") ? text : text.replace(/\\?[|(){}+?]/g, (sign) => (sign.length > 1 ? sign.slice(1) : `\\${sign}`));
  });
  const text = hasOnly("e v i x E F") && operands.length < 2 ? textOf(command, operands) : undefined;
  if (text === undefined || patterns.some((pattern) => /\\[<>\d]/.test(pattern))) return undefined;
  const matcher = RE2JS.compile(patterns.join("|"), has("i") ? RE2JS.CASE_INSENSITIVE : 0);
  const matches = (line: string): boolean => {
    command.disk.step();
    return has("x") ? matcher.matches(line) : matcher.matcher(line).find();
  };
  return asLines(linesOf(text).filter((line) => matches(line) !== has("v")));
}

/** Only to the day, in this process's time zone: the command runs a moment later. */
function date({ args, environment }: Command): string | undefined {
  const { operands, values, hasOnly } = getopt(args, "d date v");
  const when = (values("d", "date", "v")[0]?.text ?? "0 days").replace("yesterday", "-1 day");
  const [, amount, unit = "", ago] = /^([-+]?\d+) ?(day|week|d|w)s?( ago)?$/.exec(when) ?? [];
  const format = operands[0]?.text.slice(1);
  if (!hasOnly("d date v") || !amount || !format || environment.get("TZ")?.[0]?.text !== process.env.TZ)
    return undefined;
  if (when === "0 days" && /%[sSNT]/.test(format)) return asLines([FRESH]);
  const day = new Date();
  day.setDate(day.getDate() + Number(amount) * (DAYS[unit] ?? 0) * (ago ? -1 : 1));
  const [Y = "", m, d] = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) =>
    String(part).padStart(2, "0"),
  );
  const fields: Record<string, string | undefined> = { Y, m, d, y: Y.slice(2), F: `${Y}-${m}-${d}` };
  return /%[^YmdyF]/.test(format) ? undefined : asLines([format.replace(/%(.)/g, (_, letter) => fields[letter] ?? "")]);
}
