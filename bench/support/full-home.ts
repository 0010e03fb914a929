// Fills a home as a month of heavy use would.
import { hash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { saveRecord } from "../../src/healer/repairs/records.ts";
import { countNewEvents } from "../../src/journal/statistics/totals.ts";
import { holdOutput } from "../../src/output/held/hold.ts";
import { openStore } from "../../src/store/store.ts";
import { hostOf } from "../../src/store/vantage.ts";
import { seedHome } from "../../test/support/seed.ts";

const [REPAIRS, TRASHED, BATCH] = [1000, 1000, 2000];
const SPAN_MS = 29 * 86_400_000;

const hex = (seed) => hash("md5", String(seed));
export const operationId = (at) => `${hex(at).slice(0, 20)}-${hex(at % 50).slice(0, 12)}-1`;
const timeOf = (at, count) => Math.round(Date.now() - SPAN_MS * (1 - at / count));

async function insert(store, table, count, rowOf) {
  for (let from = 0; from < count; from += BATCH) {
    const rows = Array.from({ length: Math.min(BATCH, count - from) }, (_, at) => rowOf(from + at));
    await store.insertInto(table).values(rows).execute();
  }
}

/** Of five events, three are an operation's and two a turn's. One turn in ten meets a fault. */
function eventOf(at) {
  const [work, step] = [Math.floor(at / 5), at % 5];
  if (step < 3) {
    const [action, state] = [
      ["prepare", "prepared"],
      ["attempt", "attempted"],
      ["confirm", "confirmed"],
    ][step];
    return {
      part: "effects",
      run: operationId(work),
      model: null,
      class: state,
      action,
      attempt: 1,
      detail: '{"intent":"http.send"}',
    };
  }
  const hasFault = work % 5 === 0;
  const isRetry = hasFault && step === 3;
  return {
    part: "relay",
    run: hex(hasFault ? `turn ${work}` : `turn ${work} ${step}`),
    model: `provider-${work % 3}/model-${work % 2}`,
    class: isRetry ? ["rate_limit", "overloaded", "stall"][(work % 7) % 3] : null,
    action: isRetry ? "retry" : "answer",
    attempt: hasFault && !isRetry ? 2 : 1,
    detail: '{"tokens":{"input":4000,"output":200},"elapsedMs":2400}',
  };
}

/** With a fifth as many operations as events, and a twentieth as many review items. */
export async function fill(home, events) {
  const [operations, items] = [events / 5, events / 20];
  await using store = await openStore(home);
  const host = hostOf(store);
  await insert(store, "journal", events, (at) => ({ at: timeOf(at, events), host, ...eventOf(at) }));
  await insert(store, "operations", operations, (at) => {
    const createdAt = timeOf(at, operations);
    const summary = `curl -d '{"text":"The nightly build ${at} passed"}' https://api.example.test/notes`;
    return {
      id: operationId(at),
      scope: `turn:${hex(at)}`,
      task: "Post the news",
      intent: "http.send",
      target: "https://api.example.test/notes",
      payload_hash: hex(at).repeat(2),
      state: at % 100 === 0 ? "abandoned" : "confirmed",
      host: host ?? "here",
      due_at: createdAt,
      detail: JSON.stringify({
        summary,
        createdAt,
        updatedAt: createdAt,
        language: "en",
        attempts: 1,
        turn: 1,
        looks: 0,
      }),
    };
  });
  // Half of them are still open.
  await insert(store, "review_items", items, (at) => {
    const [openedAt, isOpen] = [timeOf(at, items), at % 2 === 0];
    const closedAt = isOpen ? null : openedAt + 1000;
    return {
      question: "action_send",
      subject: hex(at).slice(0, 12),
      evidence: JSON.stringify({ task: "Post the news", call: `message ${"The nightly build passed. ".repeat(8)}` }),
      host,
      language: "en",
      status: isOpen ? "open" : "rejected",
      opened_at: openedAt,
      closed_at: closedAt,
      closed_by: isOpen ? null : "anna",
      acted_at: closedAt,
    };
  });
  fillFolders(home);
  const seed = await seedHome(home);
  const hold = (name, rows) => {
    const list = (total) =>
      JSON.stringify(
        Array.from({ length: rows }, (_, id) => ({ id, note: "第二季度的预算评审", total: id % 9 ? id : total })),
      );
    const candidates = [1200, 1300].map((total) => ({ model: `model-${total}`, text: list(total), problems: [] }));
    return holdOutput(store, {
      contract: "invoice",
      run: name,
      task: name,
      language: "en",
      reason: { en: "", zh: "" },
      candidates,
    });
  };
  const [long, huge] = [await hold("long", 700), await hold("huge", 150_000)];
  await countNewEvents(store);
  return { ...seed, long, huge };
}

function fillFolders(home) {
  const words = { en: "Set gateway.mode to local", zh: "将 gateway.mode 设为 local" };
  for (let at = 0; at < REPAIRS - 2; at++) {
    const about = { finding: { detail: words }, fix: { summary: words, actions: [] }, diff: "+  mode: 1\n".repeat(20) };
    saveRecord(home, {
      version: 1,
      id: `200101-${1e8 + at}-abcd`,
      at,
      state: "kept",
      kind: "automatic",
      kept: [],
      ...about,
    });
  }
  for (let at = 0; at < TRASHED; at++) {
    const id = `20200101-${100_000 + at}-abcdef`;
    const folder = join(home, "trash", `${id}.${Date.now()}.4096.kept`);
    const files = Array.from({ length: 100 }, (_, file) => ({
      path: `/notes/${at}/${file}.md`,
      type: "file",
      bytes: 100,
    }));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "entry.json"), JSON.stringify({ version: 1, id, at, call: "rm -r notes", files }));
  }
}
