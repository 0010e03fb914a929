import { describe, expect, test } from "vitest";
import { rulesOf, writesOf, writesOfTool } from "../../../../test/support/recognising.ts";

const chat = { channel: "telegram", to: "telegram:123" };
const identity = ({ intent, target, payload }) => ({ intent, target, payload });
const message = (params: object) => writesOfTool("message", { action: "send", message: "你好", ...params }, { chat });

describe("the message tool", () => {
  test.each([
    {},
    { target: "123" },
    { to: 123, channel: "Telegram", silent: true, buttons: [] },
    { target: "tg:123", message: undefined, text: "你好\n" },
    { action: "broadcast", targets: ["telegram:group:123"] },
  ])("%j is the same write as the CLI's", (params) => {
    const byCli = writesOf("openclaw message send --channel telegram --target 123 -m 你好 --json");
    expect(byCli).toMatchObject([{ intent: "message.send", target: "telegram:123" }]);
    expect(message(params).map(identity)).toEqual(byCli.map(identity));
  });

  test("each chat, channel and topic is its own target", () => {
    const others = [
      { targets: ["123", "124"] },
      { channel: "discord", target: "123" },
      { threadId: 5 },
      { target: "123:topic:6" },
    ];
    const targets = others.flatMap(message).map(({ target }) => target);
    expect(targets).toEqual([
      "telegram:123",
      "telegram:124",
      "discord:123",
      "telegram:123:topic:5",
      "telegram:123:topic:6",
    ]);
  });

  test("an unpin replaces a pin", () => {
    const [pin, unpin] = ["pin", "unpin"].flatMap((action) => message({ action, messageId: "9" }));
    expect(pin).toMatchObject({ intent: unpin.intent, target: unpin.target, replaceable: true });
    expect(pin.payload).not.toBe(unpin.payload);
  });

  test.each([{ action: "read" }, { action: "member-info" }, { dryRun: true }])("%j is no write", (params) => {
    expect(message(params)).toEqual([]);
  });
});

test.each(
  Object.entries({
    write: `github__create_issue github__create_or_update_file github__merge_pull_request slack__slack_post_message
      gmail__sendEmail notion__API-post-page notion__API-patch-page jira__addCommentToJiraIssue crm__find_or_create_contact
      mail__mark_as_read lark__im_v1_message_create wx__发送消息 wx__fasong_xiaoxi git__git_push stripe__refund conversations_send`,
    read: `github__get_issue github__list_releases github__search_code notion__API-post-search shop__order_status
      mail__get_send_quota lark__im_v1_chat_list amap__maps_weather wx__查询发送状态 playwright__browser_click
      filesystem__write_file memory__create_entities git__git_commit sequential-thinking__sequentialthinking
      read write web_fetch sessions_send memory_search create_goal some_plugin_tool`,
    possible: "ops__run_job acme__frobnicate",
  }).flatMap(([kind, tools]) => tools.split(/\s+/).map((tool) => [tool, kind])),
)("%s is a %s", (tool, kind) => {
  expect(writesOfTool(tool, {}).map(({ onlyPossible }) => (onlyPossible ? "possible" : "write"))[0] ?? "read").toBe(
    kind,
  );
});

test.each([
  ["SELECT * FROM t WHERE note = '; delete from t'", 0],
  ["with x as (select 1) select * from x for update ", 0],
  ["-- note\nINSERT INTO t VALUES (1)", 1],
  ["select 1; update t set a = 1", 1],
  ["WITH gone AS (DELETE FROM t RETURNING *) SELECT 1", 1],
])("%j makes %i writes", (sql, count) => {
  expect(writesOfTool("db__query", { sql })).toHaveLength(count);
  expect(writesOfTool("db__execute_sql", { query: sql })).toHaveLength(count);
});

test("a tool's target holds its object and recipients, and key order does not count", () => {
  const [one] = writesOfTool("hub__add_comment", {
    repo: "a",
    issue_number: 1,
    to: ["B@x.org", "a@x.org"],
    body: { x: 1, y: 2 },
  });
  const [other] = writesOfTool("hub__add_comment", {
    body: { y: 2, x: 1 },
    to: ["B@x.org", "a@x.org"],
    issue_number: 1,
    repo: "a",
  });
  expect(one.target).toBe("hub__add_comment issue_number=1 repo=a to a@x.org,b@x.org");
  expect(identity(one)).toEqual(identity(other));
});

test("rules outrank a tool's name", () => {
  const lookup = { url: "https://shop.example.com/{field.shop}", found: "paid" };
  const rules = rulesOf({ tool: "*__send_ping", write: false }, { tool: "shop__*", identity: "order.no", lookup });
  expect(writesOfTool("shop__send_ping", {}, { rules })).toEqual([]);
  expect(writesOfTool("shop__get_paid", { order: { no: 7 }, shop: "a" }, { rules })).toMatchObject([
    {
      target: "shop__get_paid order.no=7",
      payload: "",
      lookup: { match: "shop__*", fields: { "order.no": "7", shop: "a" } },
    },
  ]);
});
