import type { ModelStrategy } from "../config/models.ts";
import type { Contract } from "../output/contracts/contract.ts";
import type { Rejection } from "./correction/inspect.ts";
import { isCompaction, looksLikeChore, untilDescribed } from "./described.ts";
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
  /** The run's next request will have no tools either, and has to be waited for all the same. */
  looksLikeChore?: boolean;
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
  if (Date.now() < runs.courseKeptAt + CARRIED_ON_WITHIN_MS) {
    const mayBeDescribed = !looksLikeChore(turn) || runs.courses.find((course) => course.looksLikeChore === true);
    await (mayBeDescribed ? untilDescribed(turn) : turn.refreshFacts());
  }
  const earlier = runs.courses.get(keyOf(turn)) ?? runs.courses.get(turn.run);
  turn.spent.tokens = earlier?.tokens ?? 0;
  return earlier;
}

export function keepCourse(turn: Turn, course: Course): void {
  if (!turn.fromOpenClaw || turn.traceId === undefined || isCompaction(turn)) return;
  const { runs } = turn.relay;
  course.tokens = turn.spent.tokens;
  course.looksLikeChore = turn.facts && looksLikeChore(turn);
  runs.courses.set(keyOf(turn), course);
  // Where the plugin describes nothing, other requests would wait for it in vain.
  if (turn.facts) runs.courseKeptAt = Date.now();
}

/** After a delivery the run's later requests start afresh, unless the reply was only a step toward a correction. */
export function settleCourse(turn: Turn, course: Course, met: readonly string[]): void {
  const isStep = course.open !== undefined && !met.includes(course.open.contract.name);
  course.open = course.handedTo = undefined;
  course.restsUntil.clear();
  if (isStep) {
    keepCourse(turn, course);
  } else {
    course.rejections = [];
    course.retries = course.tokens = 0;
  }
}

function keyOf({ facts, run }: Turn): string {
  return facts?.runId ?? run;
}
