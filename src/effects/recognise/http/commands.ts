import type { CallContext } from "../call.ts";
import type { CommandWrite, SimpleCommand } from "../simple-command.ts";
import { curlWrites } from "./curl.ts";
import { httpieWrites } from "./httpie.ts";
import { wgetWrites } from "./wget.ts";

const READERS = new Map([
  ["curl", curlWrites],
  ["wget", wgetWrites],
  ["http", httpieWrites],
  ["https", httpieWrites],
  ["xh", httpieWrites],
]);

export const HTTP_PROGRAMS: ReadonlySet<string> = new Set(READERS.keys());

export function httpCommandWrites(command: SimpleCommand, context: CallContext): CommandWrite[] {
  return READERS.get(command.program)?.(command, context) ?? [];
}
