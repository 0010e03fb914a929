import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { findGateway } from "../../dist/healer/gateway/find.js";
import { findInstall } from "../../dist/openclaw/install.js";
import { connectGateway } from "./gateway-client.ts";
import { startStage } from "./stage.ts";
import { chat, SOUND, textOf } from "./turns.ts";

const COMMENT = "// 这是我的注释，请保留：“引号”也一样。";
const FIRST_MESSAGE = "The launch code word is tangerine.";
const folder = join(import.meta.dirname, "broken");

export const FAULTS = (await Promise.all(readdirSync(folder).map((name) => import(join(folder, name))))).flatMap(
  (module) => module.FAULTS ?? [],
);

/** A real OpenClaw that has been set up and has answered a turn, with its gateway stopped: ready to be broken. */
export async function openClinic() {
  const stage = await startStage({ scripts: { "mock/m": () => SOUND }, relay: {} });
  const { install, home } = stage;
  const stateDir = join(install.home, ".openclaw");
  mkdirSync(join(stateDir, "workspace/memory"), { recursive: true });
  writeFileSync(join(stateDir, "workspace/memory/notes.md"), `# Notes\n\n${FIRST_MESSAGE}\n`);
  const { sessionKey } = await stage.chat({ message: FIRST_MESSAGE });
  await install.openclaw(["memory", "index"]);
  await install.stopGateway();

  const ward = { home, install: findInstall(undefined, install.env), env: install.env };
  const read = () => readFileSync(install.configFile, "utf8");
  const sound = read().replace("{\n", `{\n  ${COMMENT}\n  "messages": { "responsePrefix": "" },\n`);
  writeFileSync(install.configFile, sound);
  const clawmend = async (...args) => {
    const result = await install.clawmend([...args, "--json"]);
    return { ...result, json: result.stdout ? JSON.parse(result.stdout) : result.all };
  };

  /** Whoever started it. */
  async function stopGateway() {
    await install.stopGateway();
    const pid = (await findGateway(ward)).process?.pid;
    if (pid) for (const signal of ["SIGCONT", "SIGTERM"]) process.kill(pid, signal);
    while (pid && existsSync(`/proc/${pid}/fd/0`)) await sleep(100);
  }

  return {
    install,
    ward,
    clawmend,
    stopGateway,
    /** Puts back the sound config with an edit that no backup has. Returns a test of whether that edit survives. */
    edit(mark) {
      const pending = `"ackReaction": "${mark}"`;
      writeFileSync(install.configFile, sound.replace('"responsePrefix": ""', pending));
      return () => existsSync(install.configFile) && read().includes(pending) && read().includes(COMMENT);
    },
    hasTranscript() {
      using database = new DatabaseSync(join(stateDir, "agents/main/agent/openclaw-agent.sqlite"), { readOnly: true });
      return JSON.stringify(database.prepare("select * from transcript_events").all()).includes(FIRST_MESSAGE);
    },
    /** A turn in the first session: its answer or its error, and whether the session still has its first message. */
    async turn() {
      const gateway = await connectGateway(install.port);
      try {
        const { text } = await chat(gateway, { sessionKey });
        const { messages } = await gateway.call("chat.history", { sessionKey });
        return { text, remembers: messages.map(textOf).join().includes(FIRST_MESSAGE) };
      } finally {
        gateway.close();
      }
    },
    async close() {
      await stopGateway();
      await stage.close();
    },
  };
}
