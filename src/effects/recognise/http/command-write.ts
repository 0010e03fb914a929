import type { HttpSigns } from "../../outcome/http-signs.ts";
import type { Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import type { CommandWrite, SimpleCommand } from "../simple-command.ts";
import { type HttpRequest, requestWrite } from "./request.ts";

export interface Sending {
  signs: HttpSigns;
  /** The arguments that add a header, if one may be added to this request alone. */
  headerArgs?(header: string, value: string): string[];
}

/** The write that a command makes with one request, if it is one. */
export function commandWrites(
  command: SimpleCommand,
  context: CallContext,
  request: HttpRequest,
  { signs, headerArgs }: Sending,
): CommandWrite[] {
  const mayAddKey = context.mayRewrite && command.extensible && !command.repeats && headerArgs !== undefined;
  const found = requestWrite(request, context, mayAddKey);
  if (!found) return [];
  const write = madeBy(command, found.write, signs);
  const { keyHeader } = found;
  return [keyHeader && headerArgs ? { write, extraArgs: (key) => headerArgs(keyHeader, key) } : { write }];
}

export function madeBy(command: SimpleCommand, write: Omit<Write, "summary">, signs: HttpSigns): Write {
  const { successShows, exitCodeShows, stdoutShows, stderrShows, repeats, followsOtherWork } = command;
  const shown = { successShows, exitCodeShows, stdoutShows, stderrShows, repeats, followsOtherWork };
  return { ...write, summary: command.source, signs: { ...write.signs, ...shown, ...signs } };
}
