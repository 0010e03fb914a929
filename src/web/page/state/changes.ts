import { createParser } from "eventsource-parser";
import type { Words } from "../../../journal/causes.ts";
import type { Change } from "../../contract.ts";
import { request } from "./api.ts";
import { createCell } from "./cell.ts";

const REFETCH_GAP_MS = 1500;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 10_000;
/** A phone that changes networks leaves a stream open and dead. The server's keep-alives come well within this. */
const SILENCE_LIMIT_MS = 60_000;

export const connection = createCell<"connecting" | "live" | "lost">("connecting");
/** Why what is on the screen could not be read again, as when the database is down. */
export const staleBecause = createCell<Words | undefined>(undefined);
export const openItems = createCell(0);
/** Goes up when what is shown may be out of date. */
export const revision = createCell(0);

let isResting = false;
let isOwed = false;

function noteChange(): void {
  isOwed = isResting;
  if (isResting) return;
  isResting = true;
  revision.set(revision.get() + 1);
  setTimeout(() => {
    isResting = false;
    if (isOwed) noteChange();
  }, REFETCH_GAP_MS);
}

async function listen(stream: AbortController, onChange: (change: Change) => void): Promise<void> {
  const watchSilence = (): number => window.setTimeout(() => stream.abort(), SILENCE_LIMIT_MS);
  let silence = watchSilence();
  try {
    const { body } = await request("/changes", { signal: stream.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    const parser = createParser({ onEvent: ({ data }) => data && onChange(JSON.parse(data)) });
    for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
      clearTimeout(silence);
      silence = watchSilence();
      parser.feed(chunk.value);
    }
  } finally {
    clearTimeout(silence);
  }
}

/** Follows the server while the tab is in view. Returns the function that ends it. */
export function followChanges(): () => void {
  let stream: AbortController | undefined;
  let retry: number | undefined;
  let delayMs = FIRST_RETRY_MS;

  function stop(): void {
    clearTimeout(retry);
    stream?.abort();
    stream = undefined;
  }

  async function connect(): Promise<void> {
    stop();
    if (document.hidden) return;
    const own = new AbortController();
    stream = own;
    await listen(own, (change) => {
      delayMs = FIRST_RETRY_MS;
      connection.set("live");
      openItems.set(change.openItems);
      noteChange();
    }).catch(() => {});
    if (stream !== own) return;
    connection.set("lost");
    retry = window.setTimeout(connect, delayMs);
    delayMs = Math.min(delayMs * 2, LAST_RETRY_MS);
  }

  const ended = new AbortController();
  for (const event of ["visibilitychange", "online", "offline"])
    addEventListener(event, connect, { signal: ended.signal });
  void connect();
  return () => {
    ended.abort();
    stop();
    connection.set("connecting");
    openItems.set(0);
  };
}
