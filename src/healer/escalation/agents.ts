import { accessSync, constants, statSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import type { CODING_AGENTS } from "../../config/schema.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { pathFolders } from "../../openclaw/package.ts";
import type { Ward } from "../patient.ts";

interface Preset {
  name: string;
  /** To read a prompt from stdin, use no tool, and print the answer. */
  args: string[];
  /** Files that `args` need, by their path in the agent's folder. */
  files?: Record<string, string>;
  /** The flag for an image. Without one, the prompt names the image after an `@`. */
  imageFlag?: string;
  /** For an agent with no flag that turns all MCP servers off: how to list them, and how to turn one off. */
  servers?: { list: string[]; off(name: string): string[] };
  /** What comes before the first message of an interactive session. */
  interactive?: string[];
  /** The secret variables that it may need. */
  keys?: RegExp;
}

export interface Agent extends Preset {
  /** Absent if it is not installed. */
  file?: string;
}

const ANSWER = "Answer the request above.";
/** An empty list would mean "all". */
const NONE = "clawmend-none";

const PRESETS: Record<(typeof CODING_AGENTS)[number], Preset> = {
  iflow: {
    name: "iFlow",
    // `--sandbox` needs Docker, and would leave the tools on.
    args: ["--extensions", "none", "--prompt", ANSWER],
    files: { ".iflow/settings.json": JSON.stringify({ coreTools: [NONE], allowMCPServers: [NONE] }) },
    interactive: ["--prompt-interactive"],
    keys: /^IFLOW_/i,
  },
  qwen: {
    name: "Qwen Code",
    // A tool call ends the run. `read_file` has to stay listed, or images are dropped.
    args: [
      ...["--safe-mode", "--approval-mode=default", "--max-tool-calls=0", "--no-chat-recording"],
      "--exclude-tools=run_shell_command,edit,write_file,glob,grep_search,skill,task_stop",
      "--system-prompt=You diagnose faults from the evidence that you are given. Never call a tool.",
    ],
    interactive: ["--prompt-interactive"],
    keys: /^(?:QWEN|DASHSCOPE|BAILIAN|OPENAI)_/,
  },
  claude: {
    name: "Claude Code",
    // `--bare` would also turn a subscription's login off.
    args: [
      "--print",
      "--safe-mode",
      "--tools=",
      "--strict-mcp-config",
      "--no-session-persistence",
      "--max-budget-usd=2",
    ],
    interactive: [],
    keys: /^(?:ANTHROPIC|CLAUDE_CODE)_/,
  },
  codex: {
    name: "Codex",
    // `--ignore-user-config` would send the evidence to OpenAI even if the owner has chosen another provider.
    // `--disable` fails on a feature that this version lacks. The sandbox refuses `apply_patch`, which has no switch.
    args: [
      ...["exec", "--sandbox=read-only", "--skip-git-repo-check", "--ephemeral", "--config=web_search=disabled"],
      "--config=approval_policy=never",
      ..."shell_tool view_image multi_agent apps plugins goals hooks image_generation browser_use computer_use"
        .split(" ")
        .map((feature) => `--config=features.${feature}=false`),
    ],
    imageFlag: "--image",
    servers: { list: ["mcp", "list", "--json"], off: (name) => [`--config=mcp_servers.${name}.enabled=false`] },
    interactive: [],
    keys: /^(?:CODEX|OPENAI)_/,
  },
  gemini: {
    name: "Gemini CLI",
    // Its plan mode is not read-only without a terminal.
    args: [
      ...["--skip-trust", "--approval-mode=default", "--policy=no-tools.toml", "--extensions=none"],
      ...[`--allowed-mcp-server-names=${NONE}`, "--prompt", ANSWER],
    ],
    files: { "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n' },
    interactive: ["--prompt-interactive"],
    keys: /^(?:GEMINI|GOOGLE)_/,
  },
};

/** The one that the owner chose, if any. */
export function findAgent({ settings: { coding_agent: chosen }, env }: Ward): Agent | undefined {
  if (!chosen) return undefined;
  if (typeof chosen === "string") return { ...PRESETS[chosen], file: findProgram(chosen, env) };
  const [program = "", ...args] = chosen;
  return { name: basename(program), args, file: findProgram(program, env) };
}

function findProgram(program: string, env: NodeJS.ProcessEnv): string | undefined {
  const places = isAbsolute(program) ? [program] : pathFolders(env).map((folder) => join(folder, program));
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  const isProgram = (file: string): boolean => {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  };
  return places
    .flatMap((place) => endings.map((ending) => place + ending))
    .find((file) => attempt(() => isProgram(file)));
}
