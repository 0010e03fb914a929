import type { ModelStrategy } from "../config/models.ts";
import type { Contract } from "../output/contracts/contract.ts";
import type { Rejection } from "./correction/inspect.ts";
import { isCompaction, untilDescribed } from "./described.ts";
import type { Turn } from "./turn.ts";

/** How a request has fared across models. For OpenClaw it is kept for the run, since another request may carry it on. */
export interface Course {
  /** Once an output has failed one, every later model has to meet it too. */
  contracts: readonly Contract[];
  /** Kept over a hand-over, since the next model is not its primary. */
  strategy: ModelStrategy | undefined;
  rejections: Rejection[];
  /** The rejection that no model has answered yet. */
  open: Rejection | undefined;
  /** Failed attempts of every kind. */
  retries: number;
  tokens: number;
  /** By `provider/model`: until when a model that we left is not tried again. */
  restsUntil: Map<string, number>;
  /** The model that OpenClaw was asked to move on to. */
  handedTo?: { model: string; fieldsOnly: boolean };
  /** The run's output waits for review. */
  held?: { item: number | undefined; contract: string };
}

/** OpenClaw asks its next model within seconds, even on a busy machine. */
const CARRIED_ON_WITHIN_MS = 2 * 60_000;

export function newCourse({ failures }: Turn): Course {
  const counts = { retries: failures.length, tokens: 0 };
  return { contracts: [], strategy: undefined, rejections: [], open: undefined, restsUntil: new Map(), ...counts };
}

/** Each of a job's models has a trace of its own, so only the plugin can tell whose course a request carries on. */
export async function earlierCourse(turn: Turn): Promise<Course | undefined> {
  const { runs } = turn.relay;
  if (!turn.fromOpenClaw || isCompaction(turn)) return undefined;
  if (Date.now() < runs.courseKeptAt + CARRIED_ON_WITHIN_MS) await untilDescribed(turn);
  const earlier = runs.courses.get(keyOf(turn));
  turn.spent.tokens = earlier?.tokens ?? 0;
  return earlier;
}

export function keepCourse(turn: Turn, course: Course): void {
  if (!turn.fromOpenClaw || turn.traceId === undefined) return;
  course.tokens = turn.spent.tokens;
  turn.relay.runs.courses.set(keyOf(turn), course);
  turn.relay.runs.courseKeptAt = Date.now();
}

function keyOf({ facts, run }: Turn): string {
  return facts?.runId ?? run;
}
