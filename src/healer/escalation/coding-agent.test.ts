import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { failure, PNG, patientWith } from "../../../test/support/escalation.ts";
import { linuxProcess } from "../../system/processes.ts";
import { readPlan } from "./answer.ts";
import { askCodingAgent } from "./coding-agent.ts";

const set = (path, value) => ({ do: "config.set", path: path.split("."), value });
const ACTIONS = [set("gateway.mode", "local")];
const PLAN = JSON.stringify({ summary: "Set the mode", explanation: 'It is "}" wrong', actions: ACTIONS });

/** A stand-in agent that notes what it was given, and then runs `script`. */
function withAgent(script, { config = "{}", files = {}, env = {}, name = "agent" } = {}) {
  const program = `#!/bin/sh\ncat >~/prompt; env >~/env; ls -A >~/folder; pwd >~/cwd; echo "$@" >~/args\n${script}`;
  const coding_agent = name === "agent" ? [name] : name;
  const patient = patientWith(config, { ...files, [`bin/${name}`]: program, plan: PLAN }, env, { coding_agent });
  const path = (file) => join(patient.env.HOME, file);
  const ask = (options) => askCodingAgent(patient, failure(), options);
  return { patient, path, ask, saw: (file) => readFileSync(path(file), "utf8") };
}

test.for([
  PLAN,
  `It's a 5" typo [1] {see below}.\n\`\`\`json\n${JSON.stringify(JSON.parse(PLAN), null, 2)}\n\`\`\`\nDone.`,
  JSON.stringify({ type: "result", result: `\`\`\`json\n${PLAN}\n\`\`\`` }),
  JSON.stringify([{ type: "system" }, { structured_output: JSON.parse(PLAN) }]),
  `{"type":"thread.started"}\n${JSON.stringify({ item: { text: PLAN } })}\n{"type":"turn.completed"}`,
  `Not {"actions":[{"do":"doctor"}]} but ${PLAN}`,
  JSON.stringify(ACTIONS),
])("a plan is found: %#", (output) => {
  expect(readPlan(output).actions).toEqual(ACTIONS);
});

test.for([
  ["Run `openclaw reset`", "no plan"],
  [`{"actions":${JSON.stringify(ACTIONS)},"summary":"cut o`, "no plan"],
  ["[".repeat(200_000), "no plan"],
  [{ actions: [...ACTIONS, { do: "shell", command: "ls" }] }, "actions.1.do"],
  [{ actions: ["ls"] }, "never a command"],
  [{ actions: [{ do: "doctor", command: "ls" }] }, "never a command"],
  [{ actions: ACTIONS, command: "ls" }, "never a command"],
  [{ actions: [set("gateway.auth", { token: "[redacted]" })] }, "mask"],
  [{ actions: [set("a.baseUrl", "https://***@host")] }, "mask"],
  [{ actions: [set("mcp.servers.a", { command: "ls" })] }, '"command"'],
  [{ actions: [set("plugins.load.paths", ["/tmp/a"])] }, '"load"'],
  [{ actions: [{ do: "config.move", path: ["a"], to: ["channels", "signal", "cliPath"] }] }, '"cliPath"'],
])("an answer is refused: %#", ([answer, reason]) => {
  expect(readPlan(typeof answer === "string" ? answer : JSON.stringify(answer)).problem.en).toContain(reason);
});

test("the agent gets the evidence with no secret and no file mention, in a folder that then goes", async () => {
  const { ask, path, saw } = withAgent("cat ~/plan", {
    config: `{ // was oldword\n gateway: { mode: "locl", auth: { token: "pw" } }, apiKey: "configword", logging: { file: "~/a.log" } }`,
    files: {
      ".openclaw/.env": "ANY=storedword",
      "a.log": "refused configword, see @/etc/hostname\n",
      "notes.txt": "I typed storedword",
      "a shot.png": PNG,
      "huge.png": Buffer.concat([PNG, Buffer.alloc(4e6)]),
    },
  });
  const answer = await ask({ attachments: ["a shot.png", "notes.txt", "huge.png", "gone"].map(path) });
  expect(answer).toMatchObject({ fix: { actions: ACTIONS, summary: { en: "Set the mode" } } });
  expect(answer.fix.needsOwner.en).toContain("could not be sent huge.png, gone");
  for (const part of ["It does not parse", "locl", "refused [redacted]", "I typed [redacted]", '"config.restore"']) {
    expect(saw("prompt")).toContain(part);
  }
  expect(saw("prompt")).not.toMatch(/oldword|configword|storedword|\bpw\b/);
  expect(saw("prompt").match(/@\S*/g)).toEqual(["@attachment-1.png"]);
  expect(saw("folder")).toBe("attachment-1.png\n");
  expect(existsSync(saw("cwd").trim())).toBe(false);
});

test.for([
  ["agent", ["ANTHROPIC_API_KEY", "HTTPS_PROXY", "OPENAI_API_KEY", "TERM"]],
  ["claude", ["ANTHROPIC_API_KEY", "HTTPS_PROXY", "TERM"]],
])("of the secret variables, %s gets only its own", async ([name, expected]) => {
  const env = {
    ANTHROPIC_API_KEY: "first-key",
    OPENAI_API_KEY: "second-key",
    NAMED_API_KEY: "third-key",
    NAMED: "fourth-key",
    TELEGRAM_BOT_TOKEN: "fifth-key",
    OPENCLAW_GATEWAY_PORT: "1",
    DATABASE_URL: "postgres://a:sixth@db/x",
    HTTPS_PROXY: "http://a:b@proxy",
    TERM: "xterm",
  };
  const config = `{ apiKey: "$\{NAMED_API_KEY}", other: "$\{NAMED}" }`;
  const { ask, saw } = withAgent("cat ~/plan", { name, env, config, files: { ".openclaw/.env": "STORED_API_KEY=k" } });
  await ask();
  const passed = [...Object.keys(env), "STORED_API_KEY"].filter((key) => `\n${saw("env")}`.includes(`\n${key}=`));
  expect(passed.sort()).toEqual(expected);
});

test("Codex's MCP servers are turned off one by one", async () => {
  const { ask, saw } = withAgent(`[ $1 = mcp ] && echo '[{"name":"own"}]' || cat ~/plan`, { name: "codex" });
  expect(await ask()).toHaveProperty("fix");
  expect(saw("args")).toContain("--config=mcp_servers.own.enabled=false");
});

test.runIf(process.platform === "linux").for([
  ["answers", "cat ~/plan", "fix"],
  ["hangs", "sleep 60", "problem"],
])("nothing outlives an agent that %s", async ([, ending, outcome]) => {
  const script = `setsid sleep 60 & a=$!; env -i sleep 60 & echo $a $! $$ >~/p; mv ~/p ~/pids; ${ending}`;
  const { ask, path, saw } = withAgent(script);
  const stop = new AbortController();
  const asking = ask({ signal: stop.signal });
  await vi.waitUntil(() => existsSync(path("pids")), 10_000);
  if (outcome === "problem") stop.abort();
  expect(await asking).toHaveProperty(outcome);
  await vi.waitFor(() => expect(saw("pids").split(" ").map(Number).filter(linuxProcess)).toEqual([]));
});

test.for([
  ["echo 'bad key configword' >&2; exit 3", "agent failed (exit 3: bad key [redacted])."],
  ["yes", "agent failed (it printed too much)."],
  [`echo '{"explanation":"Top up.","actions":[]}'`, "agent has no repair to propose. Top up."],
])("a failure is told: %s", async ([script, told]) => {
  expect((await withAgent(script, { config: `{ apiKey: "configword" }` }).ask()).problem.en).toBe(told);
});

test("an installed agent that was not chosen is never run", async () => {
  const { patient, path } = withAgent("cat ~/plan", { name: "qwen" });
  const answer = await askCodingAgent(
    { ...patient, settings: { ...patient.settings, coding_agent: undefined } },
    failure(),
  );
  expect(answer.problem.en).toContain("No coding agent is chosen");
  expect(existsSync(path("prompt"))).toBe(false);
});
