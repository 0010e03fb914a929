import type { Reply } from "../protocols/reply.ts";
import type { Attempt } from "./attempt.ts";
import type { Client } from "./client.ts";
import type { Inspection } from "./correction/inspect.ts";
import { type Course, settleCourse } from "./course.ts";
import type { Failure } from "./failure.ts";
import type { Turn } from "./turn.ts";

export interface Delivery {
  attempt: Attempt;
  /** A fault that the client may be able to mend. */
  failure: Failure | undefined;
  inspection?: Inspection;
  /** What the client gets in place of the attempt's own reply. */
  standIn?: Reply;
}

export function deliver(client: Client, turn: Turn, course: Course, delivery: Delivery): void {
  const { attempt, failure, inspection, standIn } = delivery;
  const { source } = client;
  // Text that led up to a rejected call has been shown, and the corrected call has to follow it.
  if (source && source !== attempt) source.amend({ ...(standIn ?? attempt.reply()), text: source.reply().text });
  else if (standIn) attempt.amend(standIn);
  client.deliver(source ?? attempt, attempt.refused ? turn.target.relocate(attempt.headers) : undefined);

  const met = inspection?.met ?? [];
  const detail = met.length > 0 ? { contract: met.join(), confidence: inspection?.confidence } : {};
  turn.record(attempt.refused || failure ? "pass" : "answer", attempt, failure, detail);
  settleCourse(turn, course, met);
}
