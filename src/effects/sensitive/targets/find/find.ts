import { basename, dirname } from "node:path";
import type { Input } from "../../../recognise/shell/place.ts";
import { Scope } from "../../../recognise/shell/scope.ts";
import type { Argument } from "../../../recognise/simple-command.ts";
import { isSpareName } from "../../worth.ts";
import type { Command } from "../command.ts";
import { literal } from "../disk.ts";
import { type Exec, expressionOf } from "./expression.ts";
import { type Found, type Search, searchOf } from "./search.ts";

/** Follows `find` over the real files. A test that is not known here may hold for any file. */
export function followFind(command: Command): Input {
  const { disk, environment } = command;
  const search = searchOf(command);
  const { starts, has } = search;
  const { judge, execs, printed } = expressionOf(search);
  const name = requiredName(search);
  for (const start of starts.length > 0 ? starts : [literal(".")]) {
    const path = disk.locate(environment, start);
    // A sweep of litter is not worth a walk through the whole tree.
    if (path === undefined || (isSpareName(name) && has(/^-delete$/) && execs.length === 0)) {
      const any = { text: `${start.text}/${name}`, known: false };
      printed.known = false;
      if (has(/^-delete$/)) disk.cannotTell(environment, any.text);
      for (const exec of execs) run(command, exec, [any]);
      continue;
    }
    const type = disk.stat(path, search.followsLinks || has(/^-H$/));
    if (type) walk(search, { shown: start.text, path, type }, judge);
  }
  for (const exec of execs) {
    const files = exec.files.map(literal);
    if (exec.isBatch && !exec.isInFolder && files.length > 0) run(command, exec, files);
    else for (const file of files) run(command, exec, [file]);
  }
  return printed.known ? printed : { text: command.source, known: false };
}

/** The pattern that each file must match before any action. A test that comes after the action limits nothing. */
function requiredName({ words, has, given }: Search): string {
  const isNameFirst = words.find(({ text }) => /^-(name|delete|exec|ok)/.test(text))?.text === "-name";
  return (isNameFirst && !has(/^(-o|-or|!|-not|,)$/) && given("-name")) || "*";
}

function walk({ command: { disk }, followsLinks, has, given }: Search, top: Found, judge: (file: Found) => void): void {
  const isDepthFirst = has(/^-(delete|depth|d)$/);
  const [least, most] = [Number(given("-mindepth")) || 0, Number(given("-maxdepth") ?? Infinity)];

  function visit(file: Found, depth: number): void {
    if (!isDepthFirst && depth >= least) judge(file);
    for (const entry of file.type.isDirectory() && !(depth >= most) && !file.isPruned ? disk.list(file.path) : []) {
      const path = `${file.path}/${entry.name}`;
      const type = (followsLinks && entry.isSymbolicLink() && disk.stat(path, true)) || entry;
      visit({ shown: `${file.shown.replace(/\/$/, "")}/${entry.name}`, path, type }, depth + 1);
    }
    if (isDepthFirst && depth >= least) judge(file);
  }
  visit(top, 0);
}

function run(command: Command, { words, isInFolder }: Exec, files: Argument[]): void {
  const scope = new Scope(command.environment);
  if (isInFolder && files[0]) scope.changeFolder({ ...files[0], text: dirname(files[0].text) });
  const filled = (word: Argument): Argument[] =>
    files.map(({ text, known }) => ({
      text: word.text.replaceAll("{}", () => (isInFolder ? `./${basename(text)}` : text)),
      known: known && word.known,
    }));
  command.runs(
    words.flatMap((word) => (word.text.includes("{}") ? filled(word) : word)),
    { ...command.place, scope, stdin: undefined },
  );
}
