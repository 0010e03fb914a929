import type { Write } from "../../write.ts";
import type { ShellCommand } from "../shell/place.ts";
import { setsState } from "../state-verbs.ts";
import { wordSet, wordsOfName } from "../word-list.ts";
import { commandWrite } from "./command-write.ts";
import { isRehearsal, payloadOf, readOptions } from "./options.ts";

/** Their commands are a path of nouns that ends in a verb, such as `ses send-email` or `ecs RunInstances`. */
export const CLOUD_PROGRAMS = wordSet("aws gcloud az aliyun tccli doctl hcloud oci");

const SENDS = wordSet("send publish");
const DEPLOYS = wordSet("deploy up submit");
const CHANGES =
  wordSet(`create delete update put invoke call execute start stop restart reboot terminate register upload
  modify attach detach resize refresh`);
const READS = wordSet("list ls describe get show read tail logs log wait query scan search head download filter");
/** Groups of commands that work on this machine, or only open a session or a query. */
const LOCAL =
  /^(config|configure|auth|components|account|login|extension|sso|bicep|emulators|context)$|^(start-(query|session|live-tail)|update-kubeconfig)/;
const NAMING_FLAG =
  /^(.*-)?(name|id|ids|arn|url|to|bucket|key|service|cluster|topic|project|region|number|numbers|destination|addresses)$|^(n|g|PhoneNumbers|InstanceId)$/;

export function cloudWrites(command: ShellCommand): Write[] {
  const options = readOptions(command.args);
  const path = options.operands.slice(0, 5);
  if (isRehearsal(options) || path.some((word) => LOCAL.test(word))) return [];
  for (const [at, operand] of path.entries()) {
    const words = wordsOfName(operand.slice(0, 100));
    const verb = (/^(batch|single|admin)$/.test(words[0] ?? "") ? words[1] : words[0]) ?? "";
    if (READS.has(verb) && at > 0) return [];
    const changes = CHANGES.has(verb) || (verb === "run" && words.length > 1);
    const intent = SENDS.has(verb)
      ? "message.send"
      : DEPLOYS.has(verb)
        ? "deploy.run"
        : changes
          ? "service.write"
          : undefined;
    // The first word is a product, even one called `deploy`.
    if (!intent || at === 0) continue;
    const names = [...options.flags].filter(
      ([name]) => NAMING_FLAG.test(name) && !/token|secret|password|(api|account|access)-key/.test(name),
    );
    const object = command.program === "aws" ? [] : options.operands.slice(at + 1, at + 2);
    const target = [
      command.program,
      ...path.slice(0, at + 1),
      ...object,
      ...names.map(([name, values]) => `${name}=${values.join(",")}`).sort(),
    ];
    const mayBeRedone = intent === "deploy.run" || (intent === "service.write" && verb !== "create" && verb !== "run");
    return [
      commandWrite(command, {
        intent,
        // With nothing named, a deployment is that of the folder.
        target:
          target.join(" ") +
          (intent === "deploy.run" && names.length + object.length === 0 ? ` in ${command.locate(".")}` : ""),
        payload: payloadOf(options, command.stdin),
        ...((mayBeRedone || command.args.some(({ text }) => /^fileb?:/.test(text))) && { dependsOnLocalState: true }),
        ...((intent === "deploy.run" || setsState(operand) || operand === "create-invalidation") && {
          replaceable: true,
        }),
      }),
    ];
  }
  return [];
}
