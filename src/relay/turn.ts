import { randomUUID } from "node:crypto";
import type { RelayConfig } from "../config/schema.ts";
import { type EventDetail, type RelayAction, tokensOf } from "../journal/event.ts";
import { maskName } from "../journal/mask-name.ts";
import { type FollowUp, withFollowUp } from "../protocols/asking.ts";
import type { ModelRequest } from "../protocols/request.ts";
import type { RunFacts } from "../store/runs.ts";
import type { Attempt } from "./attempt.ts";
import type { Client } from "./client.ts";
import { Costs } from "./cost.ts";
import { withExtras } from "./extras.ts";
import type { Failure } from "./failure.ts";
import { addSample, earnRace, type Habits } from "./habits.ts";
import { credentialOf, traceIdOf } from "./headers.ts";
import type { Relay } from "./relay.ts";
import type { Budget } from "./runs.ts";
import type { Target } from "./targets.ts";
import type { UpstreamRequest } from "./upstream.ts";

/** Ollama serves these from its cloud, even through a local server. */
const CLOUD_MODEL = /[:-]cloud$/;
/** Leaves OpenClaw time to report the true cause before it aborts the run as timed out. */
const BEFORE_DEADLINE_MS = 3000;
const LONGEST_MODEL_NAME = 200;

/** What a turn needs of whoever waits for it. */
export type Caller = Pick<Client, "gone" | "onHangUp" | "congested" | "source" | "release">;

/** A request and where it goes. */
export interface Errand {
  target: Target;
  request: ModelRequest;
  /** Before a vendor's extras are put back. */
  outgoing: UpstreamRequest;
}

/** One request to one model, and all that is known about it across its attempts. */
export class Turn {
  readonly relay: Relay;
  readonly config: RelayConfig;
  readonly repairs: boolean;
  readonly errand: Errand;
  readonly target: Target;
  readonly request: ModelRequest;
  outgoing: UpstreamRequest;
  readonly client: Caller;
  /** The turn that the client asked for. Any other is the relay's own doing. */
  readonly first: Turn;
  /** `provider/model`. */
  readonly model: string;
  readonly local: boolean;
  readonly habits: Habits;
  /** How the client's previous try at this request ended, if there was one. */
  readonly earlier: Budget | undefined;
  readonly failures: Failure[];
  readonly traceId: string | undefined;
  /** The id under which it is journalled. */
  readonly run: string;
  /** Of all the turns that serve one request. */
  readonly spent: { tokens: number };
  attempts: number;
  /** Those on other models, so that the journal counts on. */
  attemptsElsewhere = 0;
  /** How long the provider last took to refuse. */
  lastRefusalMs = Infinity;
  /** A contract may have to see the reply first. */
  holdsBack = false;
  lastFollowUp: FollowUp | undefined;

  readonly #arrivedAt: number;
  readonly #startedAt: number;
  readonly #habitsKey: string;
  readonly #configuredLive: boolean;
  readonly #costs = new Costs();
  #taken: Attempt | undefined;

  constructor(relay: Relay, errand: Errand, client: Caller, first?: Turn) {
    const { target, request, outgoing } = errand;
    const { relay: config, output } = relay.config();
    this.relay = relay;
    this.config = config;
    this.repairs = output.repair;
    this.errand = errand;
    this.target = target;
    this.request = request;
    this.outgoing = withExtras(outgoing, target, request);
    this.client = client;
    this.first = first ?? this;
    this.model = `${target.provider}/${request.model.slice(0, LONGEST_MODEL_NAME)}`;
    const own = config.models[this.model] ?? config.models[request.model];
    this.local = own?.local ?? (target.local && !CLOUD_MODEL.test(request.model));
    this.#configuredLive = request.streamed && (own?.deliver ?? config.deliver) === "live";

    const setting = `${request.protocol.name} ${request.streamed} ${request.reasoning?.slice(0, 20)}`;
    this.#habitsKey = maskName(`${target.origin} ${this.model} ${setting}`);
    this.habits = relay.habits.of(this.#habitsKey);
    earnRace(this.habits);

    this.traceId = first ? first.traceId : traceIdOf(outgoing.headers);
    this.run = first?.run ?? this.traceId ?? randomUUID().replaceAll("-", "");
    this.spent = first?.spent ?? { tokens: 0 };
    this.earlier = first || this.traceId === undefined ? undefined : relay.runs.budgets.get(this.#budgetKey);
    // Another key starts afresh, but within the same hold.
    this.failures = this.earlier && !this.keyWasRotated ? [...this.earlier.failures] : [];
    this.attempts = this.failures.length;
    this.#arrivedAt = first ? first.#arrivedAt : performance.now();
    this.#startedAt = first ? first.#startedAt : (this.earlier?.startedAt ?? this.#arrivedAt);
  }

  /** Returns the new attempt's number. */
  enrol(attempt: Attempt): number {
    this.#costs.add(++this.attempts, attempt);
    return this.attempts;
  }

  /** Journals what was paid for beside this attempt and has no line yet, such as a witness. */
  dropAllBut(kept: number): void {
    for (const number of this.#costs.owing) if (number !== kept) this.record("drop", number);
  }

  /** From now on the request ends with these words of ours. */
  followUp(followUp: FollowUp): void {
    const { request, outgoing, target } = this.errand;
    const json = withFollowUp(request.protocol, request.body, followUp);
    this.lastFollowUp = followUp;
    this.outgoing = withExtras({ ...outgoing, body: Buffer.from(JSON.stringify(json)) }, target, { body: json });
  }

  get fromOpenClaw(): boolean {
    return this.first.target.route !== undefined;
  }

  get facts(): RunFacts | undefined {
    return this.traceId === undefined ? undefined : this.relay.runs.knownFacts(this.traceId);
  }

  /** The models that OpenClaw would try after this one. Nothing if this one is not in its list. */
  get laterCandidates(): string[] | undefined {
    const candidates = this.facts?.candidates ?? [];
    const place = candidates.indexOf(maskName(this.model));
    return place < 0 ? undefined : candidates.slice(place + 1);
  }

  async refreshFacts(): Promise<void> {
    if (this.fromOpenClaw && this.traceId !== undefined) await this.relay.runs.readFacts(this.traceId);
  }

  get keyWasRotated(): boolean {
    return this.earlier !== undefined && this.earlier.credential !== credentialOf(this.outgoing.headers);
  }

  /** Once a run has had a stream broken, its replies are not shown until they are whole. */
  get deliversLive(): boolean {
    if (this.holdsBack || this.first.holdsBack || this.habits.leaksReasoning) return false;
    if (this.client.source !== undefined) return true;
    const { facts } = this;
    return (
      this.#configuredLive && !this.relay.runs.broken.has(this.run) && !facts?.unattended && !facts?.draftsAreFinal
    );
  }

  timeLeftMs(): number {
    const holdLeftMs = this.config.retry.hold - (performance.now() - this.#startedAt);
    return Math.min(holdLeftMs, (this.facts?.deadlineAt ?? Infinity) - BEFORE_DEADLINE_MS - Date.now());
  }

  maySendAgain(): boolean {
    return this.timeLeftMs() > 0 && this.attempts <= (this.config.retry.schedule?.length ?? Infinity);
  }

  /** Turns share a probe as far as they share the cause: the host, the model, or the model and the key. */
  outageKey(failureClass: Failure["class"]): string {
    if (failureClass === "unreachable") return this.target.origin;
    const key = failureClass === "rate_limit" ? credentialOf(this.outgoing.headers) : "";
    return `${this.target.origin} ${this.model} ${key}`;
  }

  /** The provider is at work on this attempt, so whoever waits for it can come back. */
  providerTook(attempt: Attempt): void {
    if (this.#taken === attempt || !this.relay.outages.any) return;
    this.#taken = attempt;
    for (const cause of ["unreachable", "overloaded", "rate_limit"] as const) {
      this.relay.outages.end(this.outageKey(cause), attempt.startedAt);
    }
  }

  learnFrom(attempt: Attempt): void {
    if (attempt.startMs !== undefined) {
      addSample(this.habits.startsMs, attempt.startMs);
      addSample(this.habits.pausesMs, attempt.longestPauseMs);
    }
    if (attempt.check.complete) {
      this.habits.finishes = true;
      this.habits.missedFinishes = 0;
    }
    this.relay.habits.markChanged(this.#habitsKey);
    this.relay.runs.unusable.delete(this.model);
    if (this.earlier) this.relay.runs.budgets.delete(this.#budgetKey);
  }

  learnFromPass(failure: Failure): void {
    if (failure.class === "missing_tool_call") this.habits.announcesFalseCalls = true;
    if (failure.verdict === "switch") this.relay.runs.unusable.set(this.model, true);
  }

  leaveBudget(endedBy: Budget["endedBy"]): void {
    if (this.traceId === undefined) return;
    if (endedBy === "break") this.relay.runs.broken.set(this.traceId, true);
    const credential = credentialOf(this.outgoing.headers);
    this.relay.runs.budgets.set(this.#budgetKey, {
      failures: this.failures,
      startedAt: this.#startedAt,
      credential,
      endedBy,
    });
  }

  record(
    action: RelayAction,
    /** An attempt that has ended, or the number of one that is dropped or cancelled, has its cost counted. */
    attempt: Attempt | number,
    failure?: Pick<Failure, "class" | "status" | "code">,
    { delayMs, ...more }: { delayMs?: number } & EventDetail = {},
  ): void {
    const number = typeof attempt === "number" ? attempt : attempt.number;
    const hasEnded = typeof attempt !== "number" || action === "drop" || action === "cancel";
    if (more.estimatedTokens) this.#costs.addRace();
    const detail: EventDetail = {
      status: failure?.status,
      code: failure?.code,
      elapsedMs: Math.round(performance.now() - this.#arrivedAt),
      runKnown: this.fromOpenClaw ? this.facts !== undefined : undefined,
      tokens: hasEnded ? this.#costs.take(number, this.outgoing, action === "drop") : undefined,
      ...more,
    };
    const cost = tokensOf(detail);
    this.spent.tokens += cost;
    if ((action === "answer" || action === "review") && this.spent.tokens > cost)
      detail.totalTokens = this.spent.tokens;
    this.relay.journal.record({
      part: this.target.simulated ? "drill" : "relay",
      at: Date.now(),
      run: this.run,
      model: this.model,
      class: failure?.class,
      action,
      attempt: this.attemptsElsewhere + number,
      delayMs,
      detail,
    });
  }

  get #budgetKey(): string {
    return `${this.traceId} ${this.model}`;
  }
}
