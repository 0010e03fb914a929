import { hash } from "node:crypto";
import { newestEventId } from "../../journal/read.ts";
import { countOpenItems } from "../../review/queue.ts";
import type { Store } from "../../store/store.ts";
import type { Change } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import type { Jobs } from "./jobs/jobs.ts";

const POLL_MS = 500;
/** Well within the minute after which proxies drop a silent connection. */
const KEEP_ALIVE_MS = 15_000;
const KEEP_ALIVE = ": keep-alive\n\n";
/** A client that has this many events unread is cut off, and connects again if it is still there. */
const MOST_UNREAD = 100;

type Client = ReadableStreamDefaultController<Uint8Array>;

export function addChanges(api: Api, { ledger }: ApiOptions, jobs: Jobs): void {
  /** With the last event that each was sent. */
  const clients = new Map<Client, { event: string; at: number }>();
  let timer: NodeJS.Timeout | undefined;
  let isPolling = false;
  let last: Change = { journal: "", review: "", openItems: 0 };

  async function poll(): Promise<void> {
    clearTimeout(timer);
    if (isPolling || clients.size === 0) return;
    isPolling = true;
    // The marks move when the database fails and when it is back, so that the views say so.
    last = await ledger
      .get()
      .then(({ store }) => marksOf(store))
      .catch(() => ({ ...last, journal: "down", review: "down" }));
    send(`data: ${JSON.stringify({ ...last, journal: `${last.journal}.${jobs.revision}` })}\n\n`);
    isPolling = false;
    timer = setTimeout(poll, POLL_MS).unref();
  }

  function send(event: string): void {
    const now = performance.now();
    for (const [client, sent] of clients) {
      if (sent.event === event && now - sent.at < KEEP_ALIVE_MS) continue;
      client.enqueue(Buffer.from(sent.event === event ? KEEP_ALIVE : event));
      clients.set(client, { event, at: now });
      if ((client.desiredSize ?? 0) < -MOST_UNREAD) end(client);
    }
  }

  function end(client: Client): void {
    clients.delete(client);
    client.close();
  }

  api.get("/changes", (c) => {
    const headers = { "content-type": "text/event-stream", "cache-control": "no-store", "x-accel-buffering": "no" };
    // The answer to a HEAD drops its stream without cancelling it.
    if (c.req.method === "HEAD") return c.body(null, 200, headers);
    let own: Client;
    const stream = new ReadableStream<Uint8Array>({
      start(client) {
        own = client;
        clients.set(client, { event: "", at: 0 });
        void poll();
      },
      cancel: () => void clients.delete(own),
    });
    return c.body(stream, 200, headers);
  });
}

/** Each is read from an index, and moves whichever process or host made the change. */
async function marksOf(store: Store): Promise<Change> {
  const items = store.selectFrom("review_items");
  const newest = await items.select(store.fn.max("id").as("id")).executeTakeFirst();
  const unacted = await items
    .select(store.fn.countAll().as("count"))
    .where("status", "in", ["approved", "rejected"])
    .where("acted_at", "is", null)
    .executeTakeFirst();
  // Of an accepted output's way back to its work, the journal has only the end.
  const resumed = await store
    .selectFrom("held_outputs")
    .select(["item", "progress"])
    .where("progress", "in", ["due", "offered", "begun"])
    .execute();
  const openItems = await countOpenItems(store);
  return {
    journal: String(await newestEventId(store)),
    review: [newest?.id, openItems, unacted?.count, hash("md5", JSON.stringify(resumed)).slice(0, 8)].join("."),
    openItems,
  };
}
