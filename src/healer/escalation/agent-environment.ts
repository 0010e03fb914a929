import { redact } from "../../journal/redact.ts";
import { secrecyOf } from "../../journal/redact-names.ts";
import type { Patient } from "../patient.ts";
import type { Agent } from "./agents.ts";
import { secretsOf } from "./secrets.ts";

/** It cannot run without these, even if OpenClaw's `.env` has them too. */
const ALWAYS = /^(?:PATH|HOME|USERPROFILE|(?:HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;
const NEVER = /^(?:OPENCLAW|CLAWMEND)_|^SSH_AUTH_SOCK$/;

/** The owner's variables, less every secret but the agent's own keys. OpenClaw's `.env` is never added. */
export function agentEnvironment(patient: Patient, { keys }: Agent): NodeJS.ProcessEnv {
  const secrets = new Set(secretsOf(patient));
  const isPassed = ([name, value = ""]: [string, string | undefined]): boolean => {
    if (ALWAYS.test(name) || keys?.test(name)) return true;
    if (NEVER.test(name) || secrets.has(value)) return false;
    // Nothing says which key a command of the owner's needs, so it gets those that this install does not name.
    if (!keys && name.endsWith("_API_KEY")) return true;
    return !secrecyOf(name) && redact(value) === value;
  };
  return Object.fromEntries(Object.entries(patient.env).filter(isPassed));
}
