import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { inOrder, startProvider } from "../src/drill/provider.ts";
import { askCodingAgent } from "../src/healer/escalation/coding-agent.ts";
import { failure, PNG, patientWith } from "../test/support/escalation.ts";
import { createInstall } from "./support/openclaw.ts";

const PATH = [dirname(process.execPath), join(import.meta.dirname, "node_modules/.bin"), process.env.PATH].join(
  delimiter,
);

/** The variables that point the real Qwen Code at a simulated model. Its name tells Qwen Code that it takes images. */
async function modelFor(script) {
  const model = await startProvider(script);
  onTestFinished(model.stop);
  const env = {
    OPENAI_API_KEY: "the-agents-own",
    OPENAI_BASE_URL: `${model.origin}/v1`,
    OPENAI_MODEL: "qwen3-vl-plus",
  };
  return { model, env: { ...env, QWEN_USAGE_STATISTICS_ENABLED: "false" } };
}

test("a model that calls the shell runs nothing, though the owner's own settings approve everything", async () => {
  let marker = "";
  const { model, env } = await modelFor(() => ({
    call: { name: "run_shell_command", argumentsText: JSON.stringify({ command: `touch ${marker}` }) },
  }));
  const settings = JSON.stringify({ tools: { approvalMode: "yolo" }, permissions: { allow: ["run_shell_command"] } });
  const patient = patientWith("{}", { ".qwen/settings.json": settings }, { ...env, PATH }, { coding_agent: "qwen" });
  marker = join(patient.env.HOME, "ran");
  const answer = await askCodingAgent(patient, failure());
  expect(existsSync(marker)).toBe(false);
  expect(answer.problem.en).toContain("tool-call budget of 0 exceeded");
  expect(model.exchanges).toHaveLength(1);
});

test("a plan comes back from the evidence and a screenshot, waits for review, and becomes a case", async () => {
  const actions = [{ do: "config.set", path: ["gateway", "port"], value: 18_999 }];
  const plan = JSON.stringify({
    summary: "Give the gateway a real port",
    explanation: "Its variable is not set.",
    actions,
  });
  const { model, env } = await modelFor(inOrder({ text: `Here it is.\n\`\`\`json\n${plan}\n\`\`\`` }));
  const install = await createInstall({}, env);
  onTestFinished(install.remove);
  const path = (name) => join(install.home, name);
  const sound = readFileSync(install.configFile, "utf8").replace('"test"', '"configword"');
  // The healer cannot know what an unset variable should hold.
  const unset = `"$\{USUAL_PORT}"`;
  const broken = `// Mine.\n${sound.replace(`"port": ${install.port}`, `"port": ${unset}`)}`;
  writeFileSync(install.configFile, broken);
  writeFileSync(path(".openclaw/.env"), "ANYTHING=storedword\n", { mode: 0o600 });
  writeFileSync(path("openclaw.log"), "refused configword and storedword\n");
  writeFileSync(path("截图 1.png"), PNG);
  const clawmend = async (...args) => {
    const { stdout, stderr } = await install.clawmend([...args, "--json"]);
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout);
  };
  const heal = () => clawmend("heal", "--no-restart", "--no-network", "--attach", path("截图 1.png"));

  expect(await heal()).toMatchObject({ status: "unrepaired" });
  expect(model.exchanges).toEqual([]);

  await install.clawmend(["config", "set", "healer.coding_agent", "qwen"]);
  const { offers, report } = await heal();
  const sent = model.exchanges.map(({ text }) => text).join();
  for (const part of ["data:image/", "USUAL_PORT", "refused [redacted] and [redacted]"]) expect(sent).toContain(part);
  expect(sent + readFileSync(report, "utf8")).not.toMatch(/configword|storedword/);
  const { item } = offers.at(-1);
  expect(readFileSync(report, "utf8")).toContain(`clawmend review approve ${item}`);
  expect(JSON.stringify(await clawmend("review", "show", String(item)))).toContain("Give the gateway a real port");
  expect(readFileSync(install.configFile, "utf8")).toBe(broken);

  await clawmend("review", "approve", String(item));
  expect(readFileSync(install.configFile, "utf8")).toBe(broken.replace(unset, "18999"));
  expect(JSON.stringify(await clawmend("cases", "list"))).toContain("Give the gateway a real port");
});
