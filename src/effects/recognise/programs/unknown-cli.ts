import type { Write } from "../../write.ts";
import { recipientsOf } from "../canonical.ts";
import { onlyLooks } from "../shell/builtins.ts";
import type { ShellCommand } from "../shell/place.ts";
import { commandWrite } from "./command-write.ts";
import { isRehearsal, payloadOf, readOptions } from "./options.ts";

const OUTWARD_VERB = /^(?:[+\w]{1,30}[-:_.])?(send|post|publish|deploy|reply)(?:[-:_]\w{1,30})?$/;
const NAMED_AS_CLIENT = /(cli|(?<!system|journal|launch|supervisor)ctl)$/;

/** A program that we do not know, but whose subcommand says that it sends. */
export function unknownCliWrites(command: ShellCommand): Write[] {
  const { program, args } = command;
  if (!args.slice(0, 3).some(({ text }) => OUTWARD_VERB.test(text)) || onlyLooks(program, args)) return [];
  const options = readOptions(args);
  const words = options.operands.slice(0, 3);
  const verb = words.findIndex((word) => OUTWARD_VERB.test(word));
  const recipients = recipientsOf(Object.fromEntries(options.flags));
  const isRead = words.some((word) => /^(get|list|ls|show|status|search|help|logs?)$/.test(word));
  if (verb < 0 || isRead || isRehearsal(options) || !(recipients || NAMED_AS_CLIENT.test(program))) return [];
  const target = [program, ...words.slice(0, verb + 1)].join(" ") + recipients;
  const payload = payloadOf(options, command.stdin);
  // Only a recipient makes it certain.
  const kind =
    recipients && /send|reply/.test(words[verb] ?? "")
      ? { intent: "message.send" }
      : { intent: "script.run", onlyPossible: true };
  return [commandWrite(command, { ...kind, target, payload })];
}
