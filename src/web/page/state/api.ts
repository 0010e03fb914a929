import type { Words } from "../../../journal/causes.ts";
import type { ProblemView, Refusal, Writes } from "../../contract.ts";
import { W } from "../words.ts";
import { noteVerdict, token } from "./token.ts";

const READ_LIMIT_MS = 20_000;

export class Failure extends Error {
  readonly words: Words;
  /** Absent if no answer came. */
  readonly status?: number;
  readonly problems?: ProblemView[];

  constructor({ error, problems }: Refusal, status?: number) {
    super(error.en);
    this.words = error;
    this.status = status;
    this.problems = problems;
  }
}

/** Whatever else is thrown on the way is a connection that broke. */
export function failureOf(error: unknown, otherwise: Words = W.unreachable): Failure {
  return error instanceof Failure ? error : new Failure({ error: otherwise });
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const sent = token.get();
  const headers = { authorization: `Bearer ${sent}`, ...init.headers };
  const response = await fetch(`api${path}`, { ...init, headers, cache: "no-store" });
  if (response.ok || response.status === 401) noteVerdict(sent, response.ok);
  if (response.ok) return response;
  // A proxy in front of the server answers in its own way.
  const body: Partial<Refusal> | undefined = await response.json().catch(() => undefined);
  throw new Failure(body?.error?.en ? (body as Refusal) : { error: W.badStatus(response.status) }, response.status);
}

export async function read<Answer>(path: string): Promise<Answer> {
  return (await request(path, { signal: AbortSignal.timeout(READ_LIMIT_MS) })).json();
}

export function pathOf(pattern: string, { id = "", ...query }: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pattern.replace(":id", encodeURIComponent(id)) + (given.length ? `?${new URLSearchParams(given)}` : "");
}

export async function write<Pattern extends keyof Writes>(
  pattern: Pattern,
  id: string | number | undefined,
  body: Writes[Pattern]["body"],
): Promise<Writes[Pattern]["answer"]> {
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await request(pathOf(pattern, { id }), init)).json();
}
