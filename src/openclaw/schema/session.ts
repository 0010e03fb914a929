import { fork } from "node:child_process";
import { extname, join } from "node:path";
import { attempt } from "../attempt.ts";
import type { Install } from "../install.ts";
import type { OpenClawPackage } from "../package.ts";
import { mirrorState } from "./mirror.ts";
import type { Answers, Question } from "./questions.ts";

/** The OpenClaw to ask, and the install to ask about. */
export interface Subject {
  home: string;
  install: Install;
  openclaw: OpenClawPackage;
  env: NodeJS.ProcessEnv;
}

type Ask = (question: Omit<Question, "id">) => Promise<unknown>;

export const ANSWER_WITHIN_MS = 60_000;
/** A heal asks again after each repair. */
const IDLE_MS = 10_000;
const INSPECTOR = join(import.meta.dirname, `inspector${extname(import.meta.filename)}`);

/** Nearly all that it loads stays in use, so collecting garbage meanwhile only costs a tenth more time. */
const ROOMY_HEAP = ["--min-semi-space-size=128", "--max-semi-space-size=128", "--initial-old-space-size=256"];

/** The key of one that has been asked nothing yet, and so has read no plugin. */
const SPARE = "spare";

const sessions = new Map<string, Ask>();

/** Has OpenClaw's code load now, for a question that is still to be put. */
export function startSpareInspector(subject: Subject): void {
  attempt(() => start(subject, SPARE, true));
}

/** `generation` changes with the installed plugins, which a running inspector would not notice. */
export async function askInspector<Name extends keyof Answers>(
  subject: Subject,
  generation: string,
  name: Name,
  config: object,
): Promise<Answers[Name] | undefined> {
  // A damaged state database is no fault of the config's.
  for (const withDatabase of [true, false]) {
    const key = JSON.stringify([generation, withDatabase]);
    const spare = withDatabase && !sessions.has(key) && sessions.get(SPARE);
    if (spare) sessions.set(key, spare).delete(SPARE);
    try {
      const ask = sessions.get(key) ?? start(subject, key, withDatabase);
      const answer = await ask({ name, config });
      if (answer !== undefined) return answer as Answers[Name];
    } catch {
      // The database cannot be copied, or there is no room for the mirror.
    }
  }
  return undefined;
}

export function environmentOf({ install, env }: Subject, mirror: string): NodeJS.ProcessEnv {
  return {
    ...env,
    OPENCLAW_HOME: install.userHome,
    OPENCLAW_STATE_DIR: mirror,
    OPENCLAW_CONFIG_PATH: join(mirror, "openclaw.json"),
    OPENCLAW_NO_AUTO_UPDATE: "1",
    XDG_CACHE_HOME: join(mirror, "cache"),
  };
}

function start(subject: Subject, key: string, withDatabase: boolean): Ask {
  const { install, openclaw } = subject;
  const mirror = mirrorState(install.stateDir, withDatabase);
  const child = fork(INSPECTOR, [openclaw.root, mirror.folder], {
    cwd: install.userHome,
    env: environmentOf(subject, mirror.folder),
    execArgv: ROOMY_HEAP,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const waiting = new Map<number, (answer?: unknown) => void>();
  let timer: NodeJS.Timeout | undefined;
  let asked = 0;

  function end(): void {
    for (const [its, session] of sessions) if (session === ask) sessions.delete(its);
    clearTimeout(timer);
    process.off("exit", end);
    child.kill("SIGKILL");
    for (const resolve of waiting.values()) resolve();
    waiting.clear();
    try {
      mirror.remove();
    } catch {
      // Windows may hold its files a little longer. It is a temporary folder.
    }
  }

  /** Only the wait for an answer keeps this process alive. */
  function rewind(): void {
    clearTimeout(timer);
    timer = waiting.size > 0 ? setTimeout(end, ANSWER_WITHIN_MS) : setTimeout(end, IDLE_MS).unref();
  }

  const ask: Ask = (question) =>
    new Promise((resolve) => {
      waiting.set(++asked, resolve);
      child.send({ ...question, id: asked });
      rewind();
    });

  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  child.on("message", ({ id, json }: { id: number; json?: string }) => {
    waiting.get(id)?.(json && JSON.parse(json.replaceAll(inJson(mirror.folder), () => inJson(install.stateDir))));
    waiting.delete(id);
    rewind();
  });
  child.on("error", end).on("exit", end).unref();
  child.channel?.unref();
  process.on("exit", end);
  sessions.set(key, ask);
  rewind();
  return ask;
}
