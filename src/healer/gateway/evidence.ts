import type { Words } from "../../journal/causes.ts";
import { valueAt } from "../../openclaw/config/path.ts";
import type { Fix } from "../finding.ts";
import { lastEditOf, type Patient } from "../patient.ts";
import type { GatewayState } from "./find.ts";
import { recentBoots } from "./history.ts";
import { type LogEntry, readLog } from "./log.ts";

const LONGEST_QUOTE = 400;

export type Answering = Extract<GatewayState, { state: "ready" | "not_ready" }>;

/** What the findings about one boot are made from: the running gateway's, or else the last. */
export interface Evidence extends Patient {
  gateway: GatewayState;
  /** Since that boot began. Empty if that is not known, since other installs may share the file. */
  log: LogEntry[];
  /** When the config or its variables last changed. What was logged before may no longer be true. */
  editedAt: number;
  setting(...path: string[]): unknown;
}

export function gather(patient: Patient, gateway: GatewayState): Evidence {
  const { install, config } = patient;
  const since = ("since" in gateway ? gateway.since : undefined) ?? recentBoots(install)[0]?.startedAt;
  return {
    ...patient,
    gateway,
    log: since === undefined ? [] : readLog(patient, since),
    editedAt: lastEditOf(patient),
    setting: (...path) => valueAt(config?.data, path),
  };
}

export function isAnswering(gateway: GatewayState): gateway is Answering {
  return gateway.state === "ready" || gateway.state === "not_ready";
}

export function quote(logged: string): string {
  return logged.replace(/\s+/g, " ").trim().slice(0, LONGEST_QUOTE);
}

export function restartFix(summary: Words, unlessAnswering?: true): Fix {
  return { summary, actions: [{ do: "gateway.restart", ...(unlessAnswering && { unlessAnswering }) }] };
}

export const RESTART: Fix = restartFix({ en: "Restart the gateway", zh: "重启网关" });
