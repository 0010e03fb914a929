import { basename } from "node:path";
import type { Argument } from "../../recognise/simple-command.ts";
import { type Command, getopt } from "./command.ts";
import { literal, physical } from "./disk.ts";
import { expandGlob, isGlob } from "./glob.ts";

type Reader = (command: Command) => void;

/** Programs whose job is to delete. */
export const REMOVERS = new Map<string, Reader>([
  ...["rm", "grm", "srm"].map((name) => [name, rm] as const),
  ...["rimraf", "del-cli"].map((name) => [name, rimraf] as const),
  ["unlink", rm],
  ["rmdir", rmdir],
  ["shred", shred],
]);

/** Programs that replace what a file holds. */
export const OVERWRITERS = new Map<string, Reader>([
  ...["mv", "cp", "install", "ln"].map((name) => [name, place] as const),
  ["truncate", (command) => overwrite(command, getopt(command.args, "s r size reference").operands)],
  ["tee", tee],
  ["dd", dd],
]);

function rm({ args, disk, environment }: Command): void {
  const { operands, has } = getopt(args);
  if (has("help", "version")) return;
  const extent = has("r", "R", "recursive") ? "tree" : has("d", "dir") ? "entry" : "file";
  for (const operand of operands) disk.delete(environment, operand, extent);
}

/** It takes only empty folders, so one that cannot be worked out loses nothing. */
function rmdir({ args, disk, environment }: Command): void {
  for (const operand of getopt(args).operands) {
    const path = disk.locate(environment, operand);
    if (path && disk.stat(path)?.isDirectory()) disk.lose(path, "entry");
  }
}

function shred({ args, disk, environment }: Command): void {
  for (const operand of getopt(args, "n s iterations size random-source").operands) {
    const path = disk.locate(environment, operand);
    disk.delete(environment, operand, "file");
    // It writes through a link.
    if (path && disk.stat(path, true)?.isFile()) disk.lose(physical(path, true), "entry");
  }
}

function rimraf({ args, disk, environment }: Command): void {
  for (const operand of getopt(args).operands) {
    const matches = operand.known && isGlob(operand.text) ? expandGlob(disk, environment, operand.text) : undefined;
    for (const target of matches?.map(literal) ?? [operand]) disk.delete(environment, target, "tree");
  }
}

function tee(command: Command): void {
  const { operands, has } = getopt(command.args);
  if (!has("a", "append")) overwrite(command, operands);
}

function dd(command: Command): void {
  const outputs = command.args.filter(({ text }) => text.startsWith("of="));
  overwrite(
    command,
    outputs.map(({ text, known }) => ({ text: text.slice("of=".length), known })),
  );
}

function overwrite({ disk, environment }: Command, files: readonly Argument[]): void {
  for (const file of files) disk.overwrite(environment, file);
}

/** Puts files in a folder, or one file in another's place. */
function place({ program, args, disk, environment }: Command): void {
  const { operands, has, values } = getopt(args, "t S m o g target-directory suffix");
  const [folder] = values("t", "target-directory");
  const target = folder ?? operands.pop();
  const to = target && disk.locate(environment, target);
  if (!to) return;
  const replaces = program === "ln" ? has("f", "force") : !has("n", "no-clobber", "b", "backup");
  const isInto =
    !has("T", "no-target-directory") &&
    (folder || operands.length > 1 || to.endsWith("/") || disk.stat(to, true)?.isDirectory());

  function replace(from: string, path: string): void {
    const there = disk.stat(path, program === "cp");
    if (there?.isFile()) disk.lose(path, "content");
    else if (there?.isDirectory() && program === "cp")
      for (const name of disk.names(from)) replace(`${from}/${name}`, `${path}/${name}`);
  }

  for (const operand of operands) {
    const from = disk.locate(environment, operand);
    const path = isInto ? `${to}/${basename(operand.text)}` : to;
    if (replaces) replace(from ?? "", path);
    if (program === "mv" && from) disk.move(from, path);
    if (program === "ln" && has("s", "symbolic") && operand.known) disk.link(path, operand.text);
  }
}
