import type { Words } from "../../journal/causes.ts";
import { isOnAnswer, type Output, outputsIn } from "../../output/contracts/binding.ts";
import type { Contract } from "../../output/contracts/contract.ts";
import { promptOf, sourceOf } from "../../output/current-turn.ts";
import { trackRecordOf } from "../../output/held/record.ts";
import { judgeOutput } from "../../output/judge.ts";
import type { Candidate, Judgement, Problem, TrackRecord } from "../../output/judgement.ts";
import { hasSoundArguments } from "../../output/tool-calls.ts";
import type { Reply } from "../../protocols/reply.ts";
import type { Course } from "../course.ts";
import type { Turn } from "../turn.ts";
import { modelsOf } from "./models.ts";

/** How OpenClaw's agents say that there is nothing to report. */
const SILENCE = /^\s*(?:NO_REPLY|HEARTBEAT_OK|ANNOUNCE_SKIP|REPLY_SKIP)\s*$/;

const NO_OUTPUT: Problem = {
  rule: "missing",
  kind: "form",
  message: { en: "the corrected output is missing from the reply", zh: "回复中没有给出修正后的输出" },
};

const UNREADABLE_CALL: Problem = {
  rule: "readable",
  kind: "form",
  message: { en: "its arguments are not valid JSON", zh: "调用参数不是有效的 JSON" },
};

export interface Rejection {
  contract: Contract;
  reply: Reply;
  /** Absent if the reply had none. */
  output: Output | undefined;
  candidate: Candidate;
  /** It breaks no rule, but only a person can confirm it. */
  doubt?: { reason: Words; rival: Candidate | undefined };
}

export interface Inspection {
  rejection?: Rejection;
  /** The contracts that had an output in the reply, and found it valid. */
  met: string[];
  confidence?: number;
}

/** Judges each output in a reply by each contract, up to the first that is not valid. The owner has judged `accepted`. */
export async function inspect(
  turn: Turn,
  { contracts, open }: Pick<Course, "contracts" | "open">,
  reply: Reply,
  accepted?: { contract: string; text: string },
): Promise<Inspection> {
  const { model, fromOpenClaw } = turn;
  const inspection: Inspection = { met: [] };
  const outputsFor = (contract: Contract): Output[] =>
    fromOpenClaw && isOnAnswer(contract) && SILENCE.test(reply.text) ? [] : outputsIn(contract, reply);
  // A model may use a tool on its way to a correction, but it may not drop the matter.
  if (open && reply.calls.length === 0 && outputsFor(open.contract).length === 0) {
    const candidate = { model, text: reply.text, problems: [NO_OUTPUT] };
    return { ...inspection, rejection: { contract: open.contract, reply, output: undefined, candidate } };
  }
  for (const contract of contracts) {
    const unreadable = isOnAnswer(contract) ? undefined : unreadableWrapper(reply);
    if (unreadable) {
      const candidate = { model, text: unreadable.text, problems: [UNREADABLE_CALL] };
      return { ...inspection, rejection: { contract, reply, output: unreadable, candidate } };
    }
    const outputs = outputsFor(contract);
    for (const output of outputs) {
      if (contract.name === accepted?.contract && output.text.trim() === accepted.text.trim()) continue;
      const { status, problems, doubt, rival, confidence } = await judge(turn, contract, output.text);
      inspection.confidence = confidence?.score ?? inspection.confidence;
      if (status === "valid") continue;
      const rejection = { contract, reply, output, candidate: { model, text: output.text, problems } };
      return { ...inspection, rejection: { ...rejection, doubt: doubt && { reason: doubt, rival } } };
    }
    if (outputs.length > 0) inspection.met.push(contract.name);
  }
  return inspection;
}

/** OpenClaw mends such a call and runs it, and until then nobody can tell which tool it is for. */
function unreadableWrapper(reply: Reply): Output | undefined {
  const call = reply.calls.find((one) => one.name === "tool_call" && !hasSoundArguments(one));
  return call && { text: call.argumentsText, replacedBy: () => reply };
}

/** What an output of the turn is judged on. */
export function givenIn(turn: Turn): { prompt: string; source: string } {
  const { request, fromOpenClaw } = turn.first;
  const history = request.recentHistory();
  const [prompt, source] = [promptOf(history), sourceOf(history)];
  // OpenClaw's system prompt is full of numbers that are not the task's.
  return { prompt, source: fromOpenClaw ? source : `${request.systemText()}\n\n${source}`.trim() };
}

async function judge(turn: Turn, contract: Contract, text: string): Promise<Judgement> {
  const judgement = await judgeOutput(contract, text, {
    ...givenIn(turn),
    now: Date.now(),
    models: modelsOf(turn, contract),
    record: contract.confidence && (await recordOf(turn, contract)),
  });
  for (const { field = "", rule, agrees } of judgement.crossChecks) {
    turn.record("cross_check", turn.attempts, undefined, {
      contract: contract.name,
      rules: [`${field}:${rule}`],
      agrees,
    });
  }
  return judgement;
}

/** A broken store only means that there is no record. */
async function recordOf({ relay, model }: Turn, { name }: Contract): Promise<TrackRecord | undefined> {
  try {
    return await trackRecordOf(await relay.store.get(), name, model);
  } catch {
    return undefined;
  }
}
