import type { Write } from "../../write.ts";
import type { ShellCommand } from "../shell/place.ts";
import { setsState } from "../state-verbs.ts";
import { commandWrite } from "./command-write.ts";
import { isCommonSwitch, isRehearsal, type Options, payloadOf, readOptions } from "./options.ts";
import { VERBS_BY_INTENT, type VerbRow } from "./verb-table.ts";

/** Other names of a program, which must not give other targets. */
const SAME_PROGRAM = new Map(
  Object.entries({
    vercel: "vc",
    netlify: "ntl netlify-cli",
    fly: "flyctl",
    firebase: "firebase-tools",
    serverless: "sls",
    docker: "podman buildah nerdctl",
    terraform: "tofu",
    cdk: "aws-cdk",
    eas: "eas-cli",
    clawhub: "clawdhub",
    hf: "huggingface-cli",
  }).flatMap(([name, others]) => others.split(" ").map((other) => [other, name] as const)),
);

const ROWS = Map.groupBy(
  Object.entries(VERBS_BY_INTENT).flatMap(([intent, rows]) =>
    rows.flatMap((row) => {
      const phrases = row.verbs.split(",").map((phrase) => phrase.split(" ").map((word) => word.split("/")));
      return row.programs
        .split(" ")
        .map((program) => ({ ...row, program, intent, phrases, words: new Set(phrases.flat(2)) }));
    }),
  ),
  ({ program }) => program,
);

/** The write of a program in the table of verbs, if it makes one. */
export function verbWrites(command: ShellCommand, called = command.program): Write[] {
  const program = SAME_PROGRAM.get(called) ?? called;
  for (const row of ROWS.get(program) ?? []) {
    const firstVerb = command.args.find(({ text }) => row.words.has(text))?.text;
    if (firstVerb === undefined && !row.byDefault && !row.words.has("*")) continue;
    // An option that we do not know must not swallow the verb.
    const options = readOptions(
      command.args,
      (name, next) => isCommonSwitch(name, next) || (next === firstVerb && name.length > 1),
    );
    const { operands } = options;
    const phrase = row.phrases.find((words) =>
      words.every((word, at) => at < operands.length && (word[0] === "*" || word.includes(operands[at] ?? ""))),
    );
    const isDefault = !phrase && row.byDefault && takesDefault(program, options);
    if (!(phrase || isDefault) || isRehearsal(options) || !meetsConditions(row, command)) continue;

    const verb = phrase ? operands.slice(0, phrase.length).join(" ") : row.byDefault;
    const rest = operands.slice(phrase?.length ?? 0).filter((operand) => operand !== ".");
    const names = namingFlags(row, options);
    const target = [
      program,
      verb,
      ...rest.slice(0, row.operands ?? 0),
      ...names,
      row.ofFolder && `in ${command.locate(".")}`,
    ];
    const sendsFiles = /^(package|deploy|file|git|mail)\./.test(row.intent);
    return [
      commandWrite(command, {
        intent: row.intent,
        target: target.filter(Boolean).join(" "),
        payload: payloadOf({ operands: rest, flags: options.flags }, command.stdin),
        ...((sendsFiles || /^(un)?(like|follow|block|mute|repost|bookmark)$|update/.test(verb ?? "")) && {
          dependsOnLocalState: true,
        }),
        ...((row.intent === "deploy.run" || setsState(verb ?? "")) && { replaceable: true }),
      }),
    ];
  }
  return [];
}

function takesDefault(program: string, { operands: [first], flags }: Options): boolean {
  if (flags.has("v") && flags.size === 1 && first === undefined) return false;
  return (
    first === undefined || /^[./]|^(dist|build|public|out)\b/.test(first) || /^(telegram-send|apprise)$/.test(program)
  );
}

function meetsConditions({ when, unless }: VerbRow, { args }: ShellCommand): boolean {
  const line = args
    .map(({ text }) => text.slice(0, 200))
    .slice(0, 100)
    .join(" ");
  return (when?.test(line) ?? true) && !unless?.test(line);
}

/** Takes the naming options out of `flags`, so that their spelling does not reach the payload. */
function namingFlags({ names }: VerbRow, { flags }: Options): string[] {
  return (names?.split(" ") ?? []).flatMap((name) => {
    const spellings = name.split("/");
    const values = spellings
      .flatMap((spelling) => flags.get(spelling) ?? [])
      .map((value) => value.replace(/^\.\//, ""));
    for (const spelling of spellings) flags.delete(spelling);
    return values.sort().map((value) => (value ? `${spellings[0]}=${value}` : `${spellings[0]}`));
  });
}
