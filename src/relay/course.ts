import type { ModelStrategy } from "../config/models.ts";
import type { Contract } from "../output/contracts/contract.ts";
import type { Rejection } from "./correction/inspect.ts";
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
  /** The run's output waits for review, as these words say. */
  held?: string;
}

export function courseOf(turn: Turn): Course {
  const earlier = turn.fromOpenClaw ? turn.relay.runs.courses.get(turn.run) : undefined;
  turn.spent.tokens = earlier?.tokens ?? 0;
  return (
    earlier ?? {
      contracts: [],
      strategy: undefined,
      rejections: [],
      open: undefined,
      retries: turn.failures.length,
      tokens: 0,
      restsUntil: new Map(),
    }
  );
}

export function keepCourse(turn: Turn, course: Course): void {
  course.tokens = turn.spent.tokens;
  if (turn.fromOpenClaw && turn.traceId !== undefined) turn.relay.runs.courses.set(turn.run, course);
}
