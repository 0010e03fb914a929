import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { configSchema } from "../../../config/schema.ts";
import { recognise } from "../recognise.ts";
import { urlWrite } from "./request.ts";

const cwd = mkdtempSync(join(tmpdir(), "clawmend-http-"));
writeFileSync(join(cwd, "body.json"), '{\n "to": "ann",\n "text": "hi there"\n}\n');
afterAll(() => rmSync(cwd, { recursive: true }));

function read(command, { rules = [], ...context } = {}) {
  const { effects } = configSchema.parse({ effects: { rules } });
  const found = recognise(
    { tool: "exec", params: { command } },
    { rules: effects.rules, cwd, env: {}, mayRewrite: true, ...context },
  );
  return {
    writes: found?.writes ?? [],
    write: found?.writes[0],
    rewritten: found?.rewrite?.(["K"]).command ?? command,
  };
}
const identity = (command) => {
  const { intent, target, payload } = read(command).write;
  return { intent, target, payload };
};
const TELEGRAM = "https://api.telegram.org/bot123456:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw";

test.each([
  "curl -fsSL https://x.test/a -o out",
  "curl -I -d a=1 -G https://x.test",
  "curl -sG --data-urlencode 'q=a b' https://x.test/a",
  "curl -X GET -d '{}' https://x.test/a",
  "curl -H -d https://x.test",
  "curl -T body.json file:///tmp/copy",
  "curl --help -d",
  "wget -nv -P downloads https://x.test/a",
  "http x.test/a q==1 Accept:text/plain",
  "http --offline POST x.test a=1",
  `curl x.test/graphql -d '{"query":"# mutation\\n{ a(text: \\"mutation {\\") { mutation } }"}'`,
  `curl x.test/api -d '{"query":"query A($x: In = {a: 1}) { a } mutation B { b }","operationName":"A"}'`,
  `curl x.test/graphql -d "{\\"query\\":\\"query { a(n: $N) }\\",\\"variables\\":$V}"`,
  `curl x.test -d '[{"jsonrpc":"2.0","method":"eth_blockNumber"},{"jsonrpc":"2.0","method":"getBalance"}]'`,
  `curl x.test/mcp -d '{"jsonrpc":"2.0","method":"tools/call","params":{"name":"list_issues"}}'`,
  "curl localhost:9200/logs/_search -d '{}'",
  "curl -XPOST https://api.notion.com/v1/databases/1/query",
  `curl https://api.tavily.com/search -d '{"query":"delete from table in SQL"}'`,
  "curl https://api.exa.ai/contents -d {}",
  "curl https://google.serper.dev/news -d {}",
  "curl https://api.firecrawl.dev/v1/scrape -d {}",
  "curl https://api.bochaai.com/v1/web-search -d {}",
  'curl "$BASE/v1/chat/completions" -d @request.json',
  `curl proxy.test/v1/messages -d '{"model":"m","messages":[]}'`,
  "curl localhost:11434/api/generate -d @request.json",
  "curl https://generativelanguage.googleapis.com/v1beta/models/g:generateContent -d {}",
  "curl https://login.microsoftonline.com/t/oauth2/v2.0/token -d grant_type=client_credentials",
  "curl https://open.feishu.cn/open-apis/auth/v3/tenant_access_token/internal -d {}",
  "curl https://api-free.deepl.com/v2/translate -d text=a",
  `curl ${TELEGRAM}/getUpdates -d offset=1`,
  `curl ${TELEGRAM}/getMe`,
  "curl https://slack.com/api/conversations.history -d channel=C1",
  "curl https://slack.com/api/chat.getPermalink?channel=C1",
  "curl localhost:8123 -d 'SELECT 1'",
])("%s is no write", (command) => {
  expect(read(command).writes).toEqual([]);
});

test.each([
  ["curl -sSXPOST x.test/a/", "http.send http://x.test/a"],
  ["curl -X DELETE --url HTTPS://me:pw@X.test:443/a/1", "http.delete https://x.test/a/1"],
  ["curl -T out/a.txt localhost:81/files/", "http.send http://127.0.0.1:81/files/a.txt"],
  ["curl -d a=1 x.test/a x.test/b", "http.send http://x.test/a, http.send http://x.test/b"],
  ["curl x.test/a --next -d a=1 x.test/b -: x.test/c", "http.send http://x.test/b"],
  ['curl $FLAGS -d a=1 "$HOOK_URL"', "http.send $HOOK_URL"],
  ["curl -T body.json --mail-rcpt B@x.test --mail-rcpt '<a@x.test>' smtps://m.test", "mail.send a@x.test,b@x.test"],
  ["curl -T a.txt ftp://x.test/a", "http.send ftp://x.test/a"],
  ["wget --method=delete x.test/a", "http.delete http://x.test/a"],
  ["http :3000/a n:=1", "http.send http://127.0.0.1:3000/a"],
  ["https put x.test/a < body.json", "http.send https://x.test/a to ann"],
  [
    `curl x.test/graphql -d '{"query":"mutation { made: addStar(id: 1) { id } }"}'`,
    "http.send http://x.test/graphql addStar",
  ],
  [
    `curl x.test -d '{"jsonrpc":"2.0","method":"eth_sendRawTransaction"}'`,
    "http.send http://x.test eth_sendRawTransaction",
  ],
  [`curl x.test/d1/query -d '{"sql":"INSERT INTO a VALUES (1)"}'`, "http.send http://x.test/d1/query"],
  [`curl x.test/v1/messages -d '{"to":"7","text":"a"}'`, "http.send http://x.test/v1/messages to 7"],
  [`curl x.test/a -d "{\\"chat_id\\": 7, \\"n\\": $N}"`, "http.send http://x.test/a to 7"],
  ["curl -XPUT x.test/saved/search -d {}", "http.send http://x.test/saved/search"],
])("%s is %s", (command, expected) => {
  expect(
    read(command)
      .writes.map(({ intent, target }) => `${intent} ${target}`)
      .join(", "),
  ).toBe(expected);
});

test.each([
  [
    `curl -sd '{"text":"hi there","to":"ann"}' http://localhost:80/a`,
    "curl --json @body.json 127.0.0.1/a/ -H 'Authorization: Bearer b'",
    "curl -d @- 'localhost/a?access_token=t' < body.json",
    "curl -d to=ann --data-urlencode 'text=hi there' localhost/a",
    "curl -F to=ann -F 'text=hi there;type=text/plain' localhost/a",
    "wget -qO- --post-data 'text=hi+there&to=ann' localhost/a",
    "wget --method POST --body-file=body.json localhost/a",
    "http :/a to=ann 'text=hi there' X-Trace:1",
    "xh post localhost/a @body.json",
  ],
  [
    `curl '${TELEGRAM}/sendMessage?chat_id=7&text=a%20b'`,
    `curl -G ${TELEGRAM}/sendmessage -d chat_id=7 --data-urlencode 'text=a b'`,
    `curl ${TELEGRAM}/sendMessage --json '{"chat_id":7,"text":"a b"}'`,
  ],
  [
    `curl https://open.feishu.cn/open-apis/bot/v2/hook/h --json '{"timestamp":"1","sign":"a","content":{"a":1,"b":2}}'`,
    `curl https://open.feishu.cn/open-apis/bot/v2/hook/h --json '{"content":{"b":2,"a":1},"timestamp":"2","sign":"b"}'`,
  ],
  [`curl x.test -d '{"content":"{\\"a\\": 1, \\"b\\": 2}"}'`, `curl x.test --data-urlencode 'content={"b":2,"a":1}'`],
  [
    "curl 'https://oapi.dingtalk.com/robot/send?access_token=t&timestamp=1&sign=a' -d {}",
    "curl 'https://oapi.dingtalk.com/robot/send?sign=b&timestamp=2&access_token=t' -d {}",
  ],
  [
    "curl -XPUT 'https://m.test/_matrix/client/v3/rooms/!r:m.test/send/m.room.message/1' -d body=a",
    "curl -XPUT https://m.test/_matrix/client/v3/rooms/%21r%3Am.test/send/m.room.message/$(date +%s) -d body=a",
  ],
])("%s is one write however it is spelt", (first, ...others) => {
  for (const other of others) expect(identity(other), other).toEqual(identity(first));
});

test.each([
  ["target", "curl 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=@@' -d {}"],
  ["target", "curl 'https://oapi.dingtalk.com/robot/send?access_token=@@' -d {}"],
  ["target", "curl https://api.telegram.org/bot1:@@/sendMessage?text=a"],
  ["target", "curl https://sctapi.ftqq.com/@@.send?title=a"],
  ["target", "curl https://api.day.app/@@/title/body"],
  ["target", "curl 'https://www.pushplus.plus/send?token=@@&content=a'"],
  ["target", "curl https://hooks.slack.com/services/T01234567/B01234567/@@ -d {}"],
  ["target", "curl https://discord.com/api/webhooks/123456789012345678/@@ -d {}"],
  ["payload", "curl https://api.day.app/device/@@"],
  ["payload", "curl x.test/a -d signature=@@"],
  ["payload", "curl x.test/a -d timestamp=@@"],
  ["payload", "curl -XPOST x.test/a?name=@@"],
])("the %s of %s tells values apart, and the target hides them", (part, form) => {
  const [one, other] = ["Zq3vK8mPx2Lw9RtYb4Nc7Hd1", "Zq3vK8mPx2Lw9RtYb4Nc7Hd2"].map((value) =>
    identity(form.replace("@@", value)),
  );
  expect(one[part]).not.toBe(other[part]);
  expect(one.target).not.toContain("Zq3vK8mP");
});

test("ids too long for a double stay apart", () => {
  const [one, other] = [1, 2].map((digit) => identity(`curl x.test -d '{"channel_id":123456789012345678${digit}}'`));
  expect(one.target).not.toBe(other.target);
});

test.each([
  ['curl -d a=1 -H "Authorization: $TOKEN" x.test', []],
  ['curl -d "a=$(date)" x.test', ["dependsOnLocalState"]],
  ['curl -XPOST -G --data-urlencode "a=$A" x.test', ["dependsOnLocalState"]],
  ["make; curl -d @body.json x.test", ["dependsOnLocalState"]],
  ["curl -XPATCH -d a=1 x.test", ["replaceable"]],
  ["curl -K request.conf", ["onlyPossible", "dependsOnLocalState"]],
  ["curl -d @missing x.test/graphql", ["onlyPossible", "dependsOnLocalState"]],
])("%s is marked %j", (command, marks) => {
  const write = read(command).writes.at(-1);
  expect(["onlyPossible", "dependsOnLocalState", "replaceable"].filter((mark) => write[mark])).toEqual(marks);
});

describe("keys", () => {
  const HOUR = 3_600_000;
  const STRIPE = "https://api.stripe.com/v1/charges";

  test.each([
    [`curl -d a=1 ${STRIPE}`, "Idempotency-Key: K", 24],
    [`wget --post-data a=1 ${STRIPE}`, "--header=Idempotency-Key: K", 24],
    ["https api.resend.com/emails a=1", "Idempotency-Key:K", 24],
    ["curl -d a=1 https://social.test/api/v1/statuses", "Idempotency-Key: K", 1],
    ["curl -d {} https://api-m.paypal.com/v2/checkout/orders", "PayPal-Request-Id: K", 6],
    ["curl -d {} https://checkout-test.adyen.com/v71/payments", "Idempotency-Key: K", 168],
  ])("%s is given ours", (command, header, hours) => {
    const { write, rewritten } = read(command);
    expect(write.key).toEqual({ lifetimeMs: hours * HOUR });
    expect(rewritten).toContain(header);
  });

  test.each([
    [`curl -d a=1 -H 'idempotency-key: mine' ${STRIPE}`, 24 * HOUR],
    ["curl -d a=1 -H 'Idempotency-Key: mine' x.test", 0],
    [`curl -d '{"idempotency_key":"mine"}' https://connect.squareup.com/v2/payments`, HOUR],
    [`curl -d '{"uuid":"mine"}' https://open.feishu.cn/open-apis/im/v1/messages`, HOUR],
    [`curl -d '{"nonce":"mine","enforce_nonce":true}' https://discord.com/api/v10/channels/1/messages`, 120_000],
    ["curl -XPUT -d {} m.test/_matrix/client/v3/rooms/r/send/m.room.message/mine", HOUR / 2],
  ])("%s keeps its own", (command, lifetimeMs) => {
    const { write, rewritten } = read(command);
    expect(write.key).toEqual({ own: "mine", lifetimeMs });
    expect(write.target + write.payload).not.toContain("mine");
    expect(rewritten).not.toContain(": K");
  });

  test.each([
    "curl -d a=1 x.test",
    "curl -d a=1 https://api.stripe.com.x.test/v1/charges",
    `curl -d a=1 -H "Idempotency-Key: $(uuidgen)" ${STRIPE}`,
    `curl -d a=1 -H @missing ${STRIPE}`,
    `curl -d a=1 $FLAGS ${STRIPE}`,
    `curl -d a=1 ${STRIPE} x.test`,
    `curl -d a=1 '${STRIPE}/{a,b}'`,
    `curl -d a=1 ${STRIPE} --next x.test`,
    `curl -d a=1 ${STRIPE} -H`,
    `while true; do curl -d a=1 ${STRIPE}; done`,
    `http POST ${STRIPE} a=1 --verbose`,
    `curl -d '{"nonce":"mine"}' https://discord.com/api/v10/channels/1/messages`,
  ])("%s has none", (command) => {
    const { write, rewritten } = read(command);
    expect(write.key).toBeUndefined();
    expect(rewritten).not.toMatch(/Key: ?K/);
  });

  test("none is promised where nothing may be added", () => {
    expect(read(`curl -d a=1 ${STRIPE}`, { mayRewrite: false }).write.key).toBeUndefined();
    expect(urlWrite("POST", STRIPE, "a=1", { rules: [], env: {}, mayRewrite: true }).key).toBeUndefined();
  });
});

test("rules outrank what is built in, under either name of the loopback host", () => {
  const rules = [
    { url: "http://localhost:81/render", write: false },
    { url: "GET http://localhost:81/fire" },
    { url: "http://127.0.0.1:81/search", identity: "order.id", key_lifetime: "1h" },
  ];
  expect(read("curl -d a=1 127.0.0.1:81/render", { rules }).writes).toEqual([]);
  expect(read("curl localhost:81/fire", { rules }).writes).toHaveLength(1);
  expect(read(`curl localhost:81/search -d '{"order":{"id":7},"note":"a"}'`, { rules }).write).toMatchObject({
    target: "http://127.0.0.1:81/search order.id=7",
    payload: "",
    key: { lifetimeMs: 3_600_000 },
  });
  expect(read('curl localhost:81/search -d "order[id]=$ID"', { rules }).write.payload).not.toBe("");
});

test.each([
  ["7.61.1", "curl -d a=1 x.test", true],
  ["7.61.1", "curl -d a=1 x.test | jq", false],
  ["7.63.0", "curl -d a=1 x.test | jq", true],
  ["8.5.0", "curl -d a=1 x.test 2>&1 | jq", false],
  ["8.5.0", "curl -d a=1 x.test --stderr log", false],
  ["8.5.0", "curl -d a=1 x.test -w '%{time_total}'", false],
])("with curl %s, whether %s is asked for its status is %s", (version, command, isAsked) => {
  const PATH = join(cwd, version);
  mkdirSync(PATH, { recursive: true });
  writeFileSync(join(PATH, "curl"), `\0curl ${version} (x86_64-pc-linux-gnu) %s\0`);
  expect(read(command, { env: { PATH } }).rewritten.includes("%{stderr}")).toBe(isAsked);
});

test.each(['"', "{", "a.", "/", "\\", "{a:", "1", "/open-apis/", "/bot$", "[a", "/job/a"])(
  "a long run of %s takes linear time",
  (piece) => {
    const text = piece.repeat(100_000 / piece.length);
    const started = performance.now();
    read(
      `curl 'x.test/${text}' -d '${text}1234567890123456'; curl '${text}' -d 'query=${text}'; http x.test '${text}'`,
    );
    expect(performance.now() - started).toBeLessThan(2000);
  },
);
