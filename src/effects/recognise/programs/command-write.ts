import { fingerprintSecrets } from "../../../journal/redact.ts";
import type { Signs, Write } from "../../write.ts";
import type { ShellCommand } from "../shell/place.ts";

type Particulars = Omit<Write, "summary">;

/** Fills in what the writes of all programs share. */
export function commandWrite(command: ShellCommand, particulars: Particulars): Write {
  const { successShows, exitCodeShows, stdoutShows, stderrShows, isLast, repeats, args, stdin } = command;
  const signs: Signs = {
    reader: "command",
    successShows,
    exitCodeShows,
    stdoutShows,
    stderrShows,
    isLast,
    repeats,
    ...particulars.signs,
  };
  const write = { ...particulars, target: fingerprintSecrets(particulars.target), summary: command.source, signs };
  const isWholeStory = args.every(({ known }) => known) && stdin?.known !== false && !repeats;
  return isWholeStory ? write : { ...write, dependsOnLocalState: true };
}
