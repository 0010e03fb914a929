import type { JournalEvent } from "../../journal/event.ts";
import { eventsOf } from "../../journal/read.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { isOwn } from "../../store/hosts.ts";
import { hasStore, openStoreToRead } from "../../store/store.ts";
import { isShared, nowOf } from "../../store/vantage.ts";
import { HOUR_MS, MINUTE_MS } from "../../system/time.ts";
import { lastEditOf } from "../patient.ts";
import { lockOn } from "./cooldowns.ts";
import { type Endpoint, modelIdOf } from "./endpoints.ts";
import { type Keys, keysOf } from "./keys.ts";
import type { Scene } from "./scene.ts";
import { isLasting, type Kind, kindOfFailure, type Standing, type Trouble } from "./trouble.ts";

const LASTING_MS = 6 * HOUR_MS;
const PASSING_MS = 15 * MINUTE_MS;
const MOST_EVENTS = 2000;
const ENDINGS = ["pass", "hand_over", "switch", "give_up"];
/** A turn that the relay still holds has not ended, and is going nowhere. */
const FAILURES_IN_A_HOLD = 4;
/** One turn may be at fault itself. */
const LEAST_TURNS: Partial<Record<Kind, number>> = { requests_rejected: 3, replies_unusable: 2 };

/** How each model stands without asking anyone: by its key, and by its latest turns. */
export async function standingsSoFar(scene: Scene, endpoints: Endpoint[]): Promise<Standing[]> {
  const now = Date.now();
  const events = await recentEvents(scene.patient.home, now);
  return endpoints.flatMap((endpoint) => {
    const keys = keysOf(endpoint);
    const changedAt = lastChange(endpoint, keys);
    return endpoint.models.map((model) => {
      const name = `${endpoint.id}/${modelIdOf(model)}`.toLowerCase();
      const own = events.filter((event) => event.model.toLowerCase() === name && event.at > changedAt);
      const answered = own.findLastIndex(({ action }) => action === "answer");
      if (keys.missingFrom && answered < 0) {
        return { model, endpoint, trouble: { kind: "key_missing", seen: "", place: keys.missingFrom } } as const;
      }
      const lock = lockOn(model, endpoint, own[answered]?.at ?? changedAt, now);
      const failed = failedTurns(own.slice(answered + 1));
      const trouble = [failed && { ...failed, lockedUntil: lock?.lockedUntil }, lock].find(
        (found) => found?.at && (now - found.at < lifetimeMs(found) || (found.lockedUntil ?? 0) > now),
      );
      return { model, endpoint, trouble: trouble && { ...trouble, place: keys.usable[0]?.place } };
    });
  });
}

function lifetimeMs(trouble: Trouble): number {
  return isLasting(trouble) ? LASTING_MS : PASSING_MS;
}

function failedTurns(events: JournalEvent[]): Trouble | undefined {
  const kindOf = (event: JournalEvent): Kind | undefined =>
    event.class && kindOfFailure(event.class, event.detail?.code);
  // A race is started beside an attempt that is only slow.
  const failures = events.filter((event) => kindOf(event) && (event.action === "retry" || hasEnded(event)));
  const last = failures.at(-1);
  const kind = last && kindOf(last);
  if (!last || !kind) return undefined;
  const alike = failures.filter((event) => kindOf(event) === kind);
  const turns = new Set(alike.filter(hasEnded).map(({ run }) => run)).size;
  const least = LEAST_TURNS[kind];
  if (turns < (least ?? 1) && (least || alike.length < FAILURES_IN_A_HOLD)) return undefined;
  const seen = last.detail?.status ? `HTTP ${last.detail.status}` : (last.detail?.code ?? last.class ?? "");
  // Whether the network is back is for the live probe to say.
  return { kind, seen, at: last.at, isDoubtful: kind === "was_unreachable" };
}

function hasEnded({ action }: JournalEvent): boolean {
  return ENDINGS.includes(action);
}

/** A store that is missing or broken is no evidence. */
async function recentEvents(home: string, now: number): Promise<JournalEvent[]> {
  const store = attempt(() => (hasStore(home) ? openStoreToRead(home) : undefined));
  if (!store) return [];
  // Another host has keys and a network of its own.
  const own = store.selectFrom("journal").selectAll().where("part", "=", "relay").where(isOwn(store));
  const rows = await own
    .orderBy("id", "desc")
    .limit(MOST_EVENTS)
    .execute()
    .catch(() => []);
  // They are compared with the times of this host's files.
  const aheadMs = isShared(store) ? nowOf(store) - Date.now() : 0;
  await store.destroy();
  const events = (eventsOf(rows.reverse()) as JournalEvent[]).map((event) => ({ ...event, at: event.at - aheadMs }));
  return events.filter(({ at, model }) => model && at <= now);
}

function lastChange({ patient }: Endpoint, { usable }: Keys): number {
  return Math.max(lastEditOf(patient), ...usable.map(({ changedAt = 0 }) => changedAt));
}
