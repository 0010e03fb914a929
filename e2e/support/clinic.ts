import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import JSON5 from "json5";
import { findGateway } from "../../dist/healer/gateway/find.js";
import { findInstall } from "../../dist/openclaw/install.js";
import { connectGateway } from "./gateway-client.ts";
import { until } from "./openclaw.ts";
import { isInUse, signal } from "./processes.ts";
import { delegating } from "./spawns.ts";
import { startStage } from "./stage.ts";
import { chat, newSession, textOf } from "./turns.ts";

const COMMENT = "// 这是我的注释，请保留：“引号”也一样。";
const FIRST_MESSAGE = "The launch code word is tangerine.";
const folder = join(import.meta.dirname, "broken");

export const FAULTS = (await Promise.all(readdirSync(folder).map((name) => import(join(folder, name))))).flatMap(
  (module) => module.FAULTS ?? [],
);

/** A real OpenClaw that has been set up, with its gateway running. `options` are those of `startStage`. */
export async function openClinic(options) {
  const stage = await startStage({ scripts: { "mock/m": delegating }, relay: {}, ...options });
  const { install, home } = stage;
  const stateDir = join(install.home, ".openclaw");
  const ward = { home, install: findInstall(undefined, install.env), env: install.env };
  const read = () => readFileSync(install.configFile, "utf8");
  const sessionKey = newSession();
  let sound = "";
  const clawmend = async (...args) => {
    const result = await install.clawmend([...args, "--json"]);
    return { ...result, json: result.stdout ? JSON.parse(result.stdout) : result.all };
  };

  function rowsOf(table) {
    const file = join(stateDir, "agents/main/agent/openclaw-agent.sqlite");
    using database = new DatabaseSync(file, { readOnly: true, timeout: 30_000 });
    return database.prepare(`select * from ${table}`).all();
  }

  /** Whoever started it, with its helpers and its relay. */
  async function stopGateway() {
    const pid = (await findGateway(ward)).process?.pid;
    for (const name of ["SIGCONT", "SIGTERM"]) signal(pid, name);
    // One in an endless loop never gets to its signal.
    const force = setTimeout(signal, 20_000, pid, "SIGKILL");
    await until(() => !pid || !existsSync(`/proc/${pid}/fd/0`)).finally(() => clearTimeout(force));
    signal(await stage.relayPid(), "SIGKILL");
    await until(async () => !isInUse(stateDir) && !(await stage.relayPid()));
  }

  /** A turn in the first session: its answer or its error, and whether the session still has its first message. */
  async function turn(message) {
    const gateway = await connectGateway(install.port);
    try {
      const { text } = await chat(gateway, { sessionKey, message });
      const { messages } = await gateway.call("chat.history", { sessionKey });
      return { text, remembers: messages.map(textOf).join().includes(FIRST_MESSAGE) };
    } finally {
      gateway.close();
    }
  }

  return {
    install,
    ward,
    clawmend,
    stopGateway,
    turn,
    /** Gives it a transcript, a memory index and a comment to lose, and stops its gateway: ready to be broken. */
    async admit() {
      await turn(FIRST_MESSAGE);
      await until(() => rowsOf("memory_index_chunks").length > 0);
      await stopGateway();
      // The faults bring channels of their own.
      const { channels, ...config } = JSON.parse(read());
      const own = `{\n  ${COMMENT}\n  "messages": { "responsePrefix": "" },\n`;
      sound = JSON.stringify(config, null, 2).replace("{\n", own);
      writeFileSync(install.configFile, sound);
    },
    /** Puts back the sound config with an edit that no backup has. Returns a test of whether that edit survives. */
    edit(mark) {
      const pending = `"ackReaction": "${mark}"`;
      writeFileSync(install.configFile, sound.replace('"responsePrefix": ""', pending));
      return () => existsSync(install.configFile) && read().includes(pending) && read().includes(COMMENT);
    },
    /** From now on the gateway is on the port that the config has. */
    followPort() {
      const { port } = JSON5.parse(read()).gateway;
      sound = sound.replace(`"port": ${install.port}`, `"port": ${port}`);
      install.port = port;
    },
    hasTranscript: () => JSON.stringify(rowsOf("transcript_events")).includes(FIRST_MESSAGE),
    async close() {
      await stopGateway();
      await stage.close();
    },
  };
}
