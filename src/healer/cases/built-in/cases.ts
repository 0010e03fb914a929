import type { Case } from "../case.ts";
import { AGENT_CASES } from "./agent.ts";
import { API_CASES } from "./api.ts";
import { CONFIG_CASES } from "./config.ts";
import { FINDINGS_ONLY } from "./findings-only.ts";
import { GATEWAY_CASES } from "./gateway.ts";
import { INSTALL_CASES } from "./install.ts";
import { MEMORY_CASES } from "./memory.ts";
import { NETWORK_CASES } from "./network.ts";
import { PERMISSION_CASES } from "./permission.ts";

export const BUILT_IN_CASES: readonly Case[] = [
  ...MEMORY_CASES,
  ...GATEWAY_CASES,
  ...CONFIG_CASES,
  ...NETWORK_CASES,
  ...API_CASES,
  ...AGENT_CASES,
  ...PERMISSION_CASES,
  ...INSTALL_CASES,
  ...FINDINGS_ONLY,
];
