import { wordSet } from "../word-list.ts";
import type { Token } from "./expand.ts";

/** A program that runs the command which follows its own options. */
interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** Options with which it runs nothing. */
  inert?: string;
  /** Options whose value is the folder to run in. */
  folder?: string;
  /** How many arguments of its own come before the command. */
  operands?: number;
  /** Its first operand names the machine or container that the command runs in. */
  remote?: boolean;
  /** It joins the command's words and hands them to a shell. */
  viaShell?: boolean;
  repeats?: boolean;
  /** It returns before the command ends, or does not pass on its exit code. */
  detaches?: boolean;
}

const PACKAGE_RUNNER: Wrapper = { valued: "-p --package --from --with --python --spec --registry --filter" };
const IN_CONTAINER: Wrapper = {
  valued: `-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net --mount --platform
    --entrypoint -l --label -m --memory --cpus --gpus --add-host --restart -h --hostname --index`,
  operands: 1,
  remote: true,
};

const WRAPPERS: Record<string, Wrapper> = {
  "sudo,doas": { valued: "-u -g -h -p -C -R -T -U --user --group", folder: "-D --chdir", inert: "-l -v -e" },
  env: { valued: "-u --unset", folder: "-C --chdir" },
  "timeout,gtimeout": { valued: "-k -s --kill-after --signal", operands: 1 },
  time: { valued: "-f -o --format --output" },
  "nice,ionice": { valued: "-n -c --adjustment" },
  stdbuf: { valued: "-i -o -e" },
  command: { inert: "-v -V" },
  exec: { valued: "-a" },
  "nohup,builtin,caffeinate,chronic,unbuffer,torsocks,cross-env,busybox,corepack,xvfb-run": {},
  setsid: { detaches: true },
  "proxychains,proxychains4": { valued: "-f" },
  flock: { valued: "-w -E --timeout", operands: 1 },
  sshpass: { valued: "-p -f -d" },
  dotenv: { valued: "-e -f -v -c" },
  "op run,doppler run,dotenvx run,infisical run": { valued: "--env-file -f -p -c --project --config --env" },
  "direnv exec,aws-vault exec": { operands: 1 },
  xargs: { valued: "-I -n -P -L -d -a -E -s --max-args --max-procs --delimiter", repeats: true },
  parallel: { valued: "-j -n -a --jobs", repeats: true, viaShell: true },
  watch: { valued: "-n --interval", repeats: true, viaShell: true },
  "npx,pnpx,bunx,uvx,npm exec,pnpm dlx,pnpm exec,yarn dlx,yarn exec,bun x,pipx run": PACKAGE_RUNNER,
  "uv run": {
    valued: "--with --with-requirements -p --python --project --env-file --extra --group",
    folder: "--directory",
  },
  "poetry run,pipenv run,pdm run,rye run,bundle exec": {},
  "conda run,mamba run,micromamba run": { valued: "-n -p --name --prefix" },
  ssh: {
    valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w",
    operands: 1,
    remote: true,
    viaShell: true,
  },
  "docker exec,docker run,podman exec,podman run": IN_CONTAINER,
  "docker compose exec,docker compose run,docker-compose exec,docker-compose run": IN_CONTAINER,
  "kubectl exec": { valued: "-n -c --namespace --container --context", operands: 1, remote: true },
};

const BY_NAME = new Map(
  Object.entries(WRAPPERS).flatMap(([names, row]) => {
    const valued = wordSet(`${row.valued ?? ""} ${row.folder ?? ""}`);
    const wrapper = { ...row, valued, inert: wordSet(row.inert ?? ""), folder: wordSet(row.folder ?? "") };
    return names.split(",").map((name) => [name, wrapper] as const);
  }),
);
const FIRST_WORDS = new Set([...BY_NAME.keys()].map((name) => name.split(" ")[0]));

export interface Unwrapped extends Pick<Wrapper, "viaShell" | "repeats" | "detaches"> {
  /** Empty if it runs nothing, or a shell that reads its input. */
  command: Token[];
  /** Each is `NAME=value`. */
  assignments: Token[];
  folder?: Token;
  host?: string;
  appendsInput?: boolean;
}

/** Takes off one wrapper. Undefined if the program is none. */
export function unwrap(program: string, args: readonly Token[]): Unwrapped | undefined {
  if (program === "find") return commandOfFind(args);
  if (/^python[\d.]*$/.test(program) && args[0]?.text === "-m" && args[1]?.text === "twine") {
    return { command: args.slice(1), assignments: [] };
  }
  if (!FIRST_WORDS.has(program)) return undefined;
  // Options may stand between the words of a name, as in `docker compose -f a.yml exec`.
  for (let length = 0, name = program; length <= Math.min(args.length, 10); length++) {
    const word = args[length - 1]?.text;
    if (word?.startsWith("-") && !word.includes("=")) length++;
    else if (word && !word.startsWith("-")) name += ` ${word}`;
    const wrapper = BY_NAME.get(name);
    if (!wrapper) continue;
    const { viaShell, repeats, detaches } = wrapper;
    const found: Unwrapped = { command: [], assignments: [], viaShell, repeats, detaches };
    found.appendsInput = program === "xargs" && !args.some(({ text }) => /^(-I|-i$|--replace)/.test(text));
    let operands = wrapper.operands ?? 0;
    for (let at = length; at < args.length; at++) {
      const token = args[at] as Token;
      if (wrapper.inert.has(token.text)) return undefined;
      if (wrapper.folder.has(token.text)) found.folder = args[++at];
      else if (wrapper.valued.has(token.text)) at++;
      else if (token.text.startsWith("-"))
        found.detaches ||= wrapper.remote && /^(-[it]*d[it]*|--detach)$/.test(token.text);
      else if (operands-- > 0) found.host = wrapper.remote ? token.text.replace(/^[^@]*@/, "") : undefined;
      else if (!viaShell && /^\w+=/.test(token.text)) found.assignments.push(token);
      else return { ...found, command: args.slice(at) };
    }
    return found;
  }
  return undefined;
}

function commandOfFind(args: readonly Token[]): Unwrapped | undefined {
  const start = args.findIndex(({ text }) => text === "-exec" || text === "-execdir") + 1;
  const end = args.findIndex(({ text }, at) => at > start && (text === ";" || text === "+"));
  if (start === 0 || end < 0) return undefined;
  // Nothing may come between `{}` and `+`, so such a command gets no place for more arguments.
  const command = args
    .slice(start, end)
    .map((token) => (args[end]?.text === "+" ? { ...token, word: undefined } : token));
  return { command, assignments: [], repeats: true, detaches: true };
}
