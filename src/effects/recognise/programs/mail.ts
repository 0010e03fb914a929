import type { Write } from "../../write.ts";
import { canonicalJson } from "../canonical.ts";
import type { ShellCommand } from "../shell/place.ts";
import type { Argument } from "../simple-command.ts";
import { wordSet } from "../word-list.ts";
import { commandWrite } from "./command-write.ts";
import { flagValue, isRehearsal, type Options, readOptions } from "./options.ts";

interface Mailer {
  /** Options that take a value. Without a list, any may. */
  valued?: string;
  /** Options that hold recipients. Operands always may. */
  to?: string;
  /** It sends only if its operands start like this. */
  verbs?: RegExp;
  /** Options with which it sends nothing. */
  inert?: string;
}

const MAILERS: Record<string, Mailer> = {
  "mail mailx s-nail mutt neomutt": { valued: "s a A c b r S q u e F i subject attach append", inert: "f H L V" },
  "sendmail msmtp ssmtp": {
    valued: "f F a C r from account file host port user",
    inert: "bp bv bi q P S pretend serverinfo",
  },
  "swaks sendemail sendEmail": { to: "to t", inert: "quit-after q quit dump dump-mail" },
  himalaya: { verbs: /^((message|template) (send|reply|forward|write)|send)\b(?<!template (reply|forward|write))/ },
  gog: { to: "to", verbs: /^(gmail (drafts )?)?send\b/ },
};

const BY_PROGRAM = new Map(
  Object.entries(MAILERS).flatMap(([names, row]) => names.split(" ").map((name) => [name, row] as const)),
);
const ADDRESS = /[^\s<>,;"':]{1,64}@[\w.-]{1,255}/g;

/** The target is the recipients, whichever program sends to them. */
export function mailWrites(command: ShellCommand): Write[] {
  const mailer = BY_PROGRAM.get(command.program);
  if (!mailer) return [];
  const valued = mailer.valued && wordSet(mailer.valued);
  const options = readOptions(command.args, valued ? (name) => !valued.has(name) : undefined);
  const flags = (names = "") => names.split(" ").flatMap((name) => options.flags.get(name) ?? []);
  if (
    isRehearsal(options) ||
    flags(mailer.inert).length > 0 ||
    mailer.verbs?.test(options.operands.join(" ")) === false
  )
    return [];

  const body = bodyOf(command, options);
  const headers = (body?.text ?? "").slice(0, 8192).split(/\r?\n\r?\n/)[0] ?? "";
  const given = [...flags(mailer.to), ...(mailer.verbs ? [] : options.operands)].join(",").slice(0, 8192);
  const listed = given || (/^To:(.*)$/im.exec(headers)?.[1] ?? "");
  const recipients = [...new Set(listed.toLowerCase().match(ADDRESS) ?? listed.split(",").filter(Boolean))].sort();
  // With neither a recipient nor a message, it opens the mailbox.
  if (recipients.length === 0 && !body && !mailer.verbs) return [];
  const attached = flags("a A attach attachment");
  const subject = mailer.valued
    ? flagValue(options, "s", "subject")
    : flagValue(options, "subject", "h-Subject", "header", "u");
  return [
    commandWrite(command, {
      intent: "mail.send",
      target:
        recipients.join(",") ||
        [command.program, ...options.operands.slice(0, 4).map((word) => word.slice(0, 80))].join(" "),
      payload: canonicalJson([subject ?? "", body?.text.trim() ?? "", attached, flags("c cc b bcc")]),
      ...((attached.length > 0 || body?.known === false) && { dependsOnLocalState: true }),
    }),
  ];
}

function bodyOf(command: ShellCommand, options: Options): Argument | undefined {
  const file = flagValue(options, "body-file");
  if (file && file !== "-") return command.readFile(file);
  const text =
    flagValue(options, "body", "body-html", "data", "m") ??
    (command.program === "himalaya" ? options.operands.find((word) => word.includes("\n")) : undefined);
  return text && text !== "-" ? { text, known: true } : command.stdin;
}
