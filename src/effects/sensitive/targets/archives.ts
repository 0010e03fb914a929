import { Scope } from "../../recognise/shell/scope.ts";
import type { Argument } from "../../recognise/simple-command.ts";
import { type Command, getopt } from "./command.ts";

interface Packed {
  /** Those of tar's `-C`. */
  folders: Argument[];
  files: Argument[];
}

/** The files that an archiver deletes once it has packed them. Undefined if it deletes none. */
export function removedByPacking(program: string, args: readonly Argument[]): Packed | undefined {
  if (program === "zip") {
    const { operands, has } = getopt(args, "b n P t");
    return has("m", "move") ? { folders: [], files: operands.slice(1) } : undefined;
  }
  if (!/^g?tar$/.test(program)) return undefined;
  // `tar czf` needs no dash.
  const dashed = args.map((arg, at) => (at === 0 ? { ...arg, text: arg.text.replace(/^(?=\w)/, "-") } : arg));
  const { operands, has, values } = getopt(dashed, "f file C directory T files-from X exclude exclude-from I");
  if (!has("remove-files")) return undefined;
  const listed = values("T", "files-from").map(({ text }) => ({ text: `$(cat ${text})`, known: false }));
  return { folders: values("C", "directory"), files: [...operands, ...listed] };
}

export function followPacking({ program, args, disk, environment }: Command): void {
  const packed = removedByPacking(program, args);
  if (!packed) return;
  const site = new Scope(environment);
  for (const folder of packed.folders) site.changeFolder(folder);
  for (const file of packed.files) disk.delete(site, file, "tree");
}
