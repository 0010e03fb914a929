import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { configSchema } from "../../config/schema.ts";
import { recognise } from "../recognise/recognise.ts";
import { readOutcome } from "./outcome.ts";

const cwd = mkdtempSync(join(tmpdir(), "clawmend-http-"));
const env = { PATH: process.env.PATH, LC_ALL: "C", U: "", CLOSED: "" };
const received = [];

/** The query says how to answer. */
const server = createServer(async (request, response) => {
  const body = await text(request);
  const { pathname, searchParams } = new URL(request.url, env.U);
  received.push({ pathname, body, headers: request.headers });
  const { status = "201", say = '{"id":"obj_1"}', to = "/landed", then } = Object.fromEntries(searchParams);
  if (then === "withhold") return;
  if (then === "reset") return request.socket.resetAndDestroy();
  if (then === "close") return request.socket.end();
  const isFirst = received.filter((seen) => seen.pathname === pathname).length === 1;
  if (then === "reset-once" && isFirst) return request.socket.resetAndDestroy();
  response.writeHead(then === "fail-once" && isFirst ? 503 : Number(status), status[0] === "3" ? { location: to } : {});
  if (then === "stall") return response.write("{");
  response.end(then === "echo" ? body : say);
});

const listen = (listener) =>
  new Promise((resolve) =>
    listener.listen(0, "127.0.0.1", () => resolve(`http://127.0.0.1:${listener.address().port}`)),
  );

beforeAll(async () => {
  env.U = await listen(server);
  const closed = createServer();
  env.CLOSED = await listen(closed);
  closed.close();
});
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(cwd, { recursive: true });
});

async function run(command, { mayRewrite = true, rules = [], timeout = 0 } = {}) {
  const { effects } = configSchema.parse({ effects: { rules } });
  const { writes, rewrite } = recognise(
    { tool: "exec", params: { command } },
    { rules: effects.rules, cwd, env, mayRewrite },
  );
  const rewritten = rewrite?.(writes.map((_, at) => `key-${at}`)).command ?? command;
  const result = await new Promise((resolve) => {
    execFile("sh", ["-c", `exec 2>&1 </dev/null; ${rewritten}`], { cwd, env, timeout }, (error, output) => {
      const ending = error?.killed ? "cut" : error ? "failed" : "succeeded";
      resolve({ ending, exitCode: error ? (error.code ?? undefined) : 0, output });
    });
  });
  const outcomes = writes.map(({ signs }) => readOutcome(JSON.parse(JSON.stringify(signs)), result));
  return { outcomes, is: outcomes.map(({ is }) => is).join(" "), output: result.output };
}

const saying = (body, status = 200) => `?status=${status}&say=${encodeURIComponent(body)}`;
const refusal = saying('{"error":"no"}', 401);

describe.concurrent("curl, asked for its status", () => {
  const ENDINGS = [
    ...[200, 204, 303].map((status) => [`$U/a?status=${status}`, "confirmed"]),
    ...[301, 307, 400, 401, 404, 429].map((status) => [`$U/a?status=${status}`, "absent"]),
    ...[302, 408, 409, 425, 499, 500, 504].map((status) => [`$U/a?status=${status}`, "unknown"]),
    ...["withhold", "reset", "close"].map((then) => [`$U/a?then=${then}`, "unknown"]),
    ["$U/a?then=stall", "confirmed"],
    ["$CLOSED/a", "absent"],
  ];
  describe.each([
    'curl -s -d a=1 "URL"',
    'curl -fsS -o /dev/null -d a=1 "URL"',
    'curl -s -d a=1 "URL" | tail -c 3',
    'R=$(curl -s -XPOST "URL"); echo done',
  ])("%s", (form) => {
    test.each(ENDINGS)("%s is %s", async (url, is) => {
      expect((await run(form.replace('"URL"', `-m ${/withhold|stall/.test(url) ? 1 : 20} "${url}"`))).is).toBe(is);
    });
  });

  test.each([
    ['curl -sL -d a=1 "$U/a?status=307"', "confirmed"],
    ['curl -sL -d a=1 "$U/a?status=404"', "absent"],
    ['curl -sL -d a=1 "$U/a?status=301"', "unknown"],
    ['curl -sL -X POST -d a=1 "$U/a?status=302"', "unknown"],
    ['curl -siL -d a=1 "$U/a?status=302"', "unknown"],
    ['curl -siL -d a=1 "$U/a?status=303"', "confirmed"],
    ['for s in 201 404 500; do curl -s -d a=1 "$U/a?status=$s"; done', "confirmed absent unknown"],
    // `tail` prints once curl has ended. `cat` may tear the status line, which then reads as unknown.
    ['send() { curl -s -d a=1 "$U/a?status=$1" | tail; }; send 404; send 201', "absent confirmed"],
    ['for s in 201 404; do curl -s -d a=1 "$U/a?status=$s" & done; wait', "unknown unknown"],
    ['for s in 404 201; do [ $s = 201 ] && curl -s -d a=1 "$U/a?status=$s"; done', "unknown unknown"],
    [
      'for ok in false true; do curl -s -d a=$ok "$U/api/chat.postMessage?say=%7B%22ok%22:$ok,%22error%22:%22x%22%7D"; done',
      "absent confirmed",
    ],
    ['curl -sL -d a=1 "$U/a?status=303&to=/b%3Fstatus=404"', "unknown"],
    ['curl -sL -d a=1 "$U/a?status=303&to=$CLOSED"', "unknown"],
    ['curl -s --retry 1 --retry-delay 1 -d a=1 "$U/retried?then=fail-once&status=400"', "unknown"],
    ['curl -s --retry 1 -d a=1 "$U/a"', "confirmed"],
    ['curl -s --no-such-option -d a=1 "$U/a"', "absent"],
    ['curl -s --no-such-option -d a=1 "$U/a" | cat', "absent"],
    ['curl -s -T missing "$U/a"', "absent"],
    ['curl -s -F f=@missing "$U/a"', "absent"],
    [
      `curl -s -d a=1 "$U/a${refusal}"; curl -s -d a=2 "$U/a"; curl -s -d a=3 "$U/a?status=204"`,
      "absent confirmed confirmed",
    ],
    [`curl -s -d a=1 "$U/a" && curl -fsS "$U/a${refusal}"`, "confirmed"],
    ['curl -s -d a=1 "$U/a?status=500" "$U/b" "$U/c?status=404"', "unknown confirmed absent"],
    ['curl -s -d a=1 "$U/a?status=404" --next -d a=2 "$U/b"', "unknown confirmed"],
    ['printf "200\\n201\\n" | while read s; do curl -s -d a=1 "$U/a?status=$s"; done', "confirmed"],
    ['printf "400\\n404\\n" | while read s; do curl -s -d a=1 "$U/a?status=$s"; done', "absent"],
    ['printf "201\\n404\\n" | while read s; do curl -s -d a=1 "$U/a?status=$s"; done', "unknown"],
  ])("%s is %s", async (command, is) => {
    expect((await run(command)).is).toBe(is);
  });

  test("a body that lands inside the line never changes its status", () => {
    const [{ signs }] = recognise(
      { tool: "exec", params: { command: "curl -s -d a=1 $U | cat" } },
      { rules: [], env, mayRewrite: true },
    ).writes;
    const line = `\n[clawmend ${signs.tag}: HTTP 201, 150 bytes sent]\n`;
    const read = (body) =>
      [...line].map(
        (_, at) => readOutcome(signs, { ending: "succeeded", output: line.slice(0, at) + body + line.slice(at) }).is,
      );
    expect(new Set(read('{"id":1}'))).toEqual(new Set(["confirmed"]));
    expect(read("404")).not.toContain("absent");
  });

  test("a failed TLS handshake sent nothing", async () => {
    expect((await run(`curl -s -d a=1 ${env.U.replace("http", "https")} | cat`)).is).toBe("absent");
  });

  test("each write of a call gets its own receipt", async () => {
    const { outcomes } = await run(
      `curl -s -d a=1 "$U/a"; curl -s -d a=2 "$U/a${saying('{"result":{"message_id":7}}')}"`,
    );
    expect(outcomes.map(({ receipt }) => receipt)).toEqual(["obj_1", "7"]);
    expect((await run('curl -si -d a=1 "$U/a?status=303&say="')).outcomes[0].receipt).toBe("/landed");
  });

  test("the line stays out of a pipe that takes stderr too", async () => {
    expect((await run('curl -s -d a=1 "$U/a" 2>&1 | cat')).output).toBe('{"id":"obj_1"}');
  });

  test("an echo of an earlier line does not make it absent", async () => {
    const command = 'curl -s --data-binary @log "$U/a?then=echo"';
    const [line] = /\[clawmend.*/.exec((await run(`echo > log; ${command}`)).output);
    expect((await run(`echo '${line.replace("HTTP 201", "HTTP 404")}' > log; ${command}`)).is).not.toBe("absent");
  });

  test.each([
    ['curl -s -d a=1 "$U/a"; exec sleep 5', "confirmed"],
    ['curl -s -m 2 "$U/a"; exec curl -s -d a=1 "$U/a?then=withhold"', "unknown"],
    ['curl -s -d a=1 "$U/a?status=404"; exec sleep 5', "unknown"],
  ])("cut off, %s is %s", async (command, is) => {
    expect((await run(command, { timeout: 1500 })).is).toBe(is);
  });
});

describe.concurrent("a refusal in a 200", () => {
  test.each([
    ["/api/chat.postMessage", '{"ok":true,"ts":"1.2"}', "confirmed"],
    ["/api/chat.postMessage", '{"ok":false,"error":"channel_not_found"}', "absent"],
    ["/api/chat.postMessage", '{"ok":false,"error":"fatal_error"}', "unknown"],
    ["/open-apis/bot/v2/hook/abc", '{"code":0,"msg":"success"}', "confirmed"],
    ["/open-apis/bot/v2/hook/abc", '{"code":19021,"msg":"sign match fail"}', "absent"],
    ["/open-apis/bot/v2/hook/abc", '{"code":9999,"msg":"Internal Error"}', "unknown"],
    ["/cgi-bin/webhook/send", '{"errcode":93000,"errmsg":"invalid webhook url"}', "absent"],
    ["/robot/send", '{"errcode":-1,"errmsg":"系统繁忙"}', "unknown"],
    ["/bot1:abc/sendMessage", '{"ok":false,"error_code":400}', "absent"],
    ["/bot1:abc/sendMessage", '{"ok":false,"error_code":502}', "unknown"],
    ["/a", '{"success":false}', "unknown"],
    ["/a", '{"errcode":7}', "unknown"],
    ["/a", '{"ok":false,"status":403}', "absent"],
    ["/a", '{"data":{"add":null},"errors":[{"message":"x"}]}', "unknown"],
    ["/a", '{"id":3,"status":404,"message":"a monitor saw an error","error":null}', "confirmed"],
    ["/a", '{"json":{"ok":false}}', "confirmed"],
  ])("%s answering %s is %s", async (path, body, is) => {
    const command = `curl -s -d a=1 "$U${path}${saying(body)}"`;
    expect((await run(command)).is).toBe(is);
    expect((await run(`${command} | cat`, { mayRewrite: false })).is).toBe(is);
  });
});

describe.concurrent("as it was written", () => {
  test.each([
    ['curl -d a=1 "$U/a"', "confirmed"],
    ['curl -s -d a=1 "$U/a?say=ok"', "confirmed"],
    ['curl -s -d a=1 "$U/a" | cat', "confirmed"],
    ['curl -sS -d a=1 "$U/a" | cut -c8-12', "confirmed"],
    ['curl -s -d a=1 "$U/a?then=reset" | cat', "unknown"],
    ['curl -s "$U/a" && curl -s -d a=1 "$U/a?then=reset"', "unknown"],
    [`curl -s -d a=1 "$U/a${refusal}"`, "unknown"],
    [`curl -s -d a=1 "$U/a${saying('{"message":"Not Found","status":"404"}', 404)}"`, "absent"],
    [`curl -d a=1 "$U/a${saying("404 page not found", 404)}"`, "absent"],
    [`curl -s -d a=1 "$U/a${saying("invalid_payload", 400)}"`, "unknown"],
    [`curl -s -d a=1 "$U/a${saying("<html><title>502 Bad Gateway</title></html>", 502)}"`, "unknown"],
    [`curl -s "$U/a${saying('{"message":"No","status":404}', 404)}"; curl -s -d a=1 "$U/a?status=204"`, "unknown"],
    ['curl -s -d a=1 "$CLOSED"', "absent"],
    ['curl -sS -d a=1 "$CLOSED" | cat', "absent"],
    ['curl -sL -d a=1 "$U/a?status=303&to=$CLOSED"', "unknown"],
    ['curl -sS -d a=1 "$U/a?status=204"; curl -sS "$CLOSED"', "unknown"],
    ['curl -fsS -d a=1 "$U/a?status=404"', "absent"],
    ['curl -fsS -d a=1 "$U/a?status=404" | cat', "absent"],
    ['curl -fs -d a=1 "$U/a?status=404"', "unknown"],
    ['curl -fsS -d a=1 "$U/a?status=204" && curl -fsS "$U/a?status=404"', "unknown"],
    ['curl -si -d a=1 "$U/a?status=422"', "absent"],
    ['curl -si -d a=1 "$U/a?status=500"', "unknown"],
    ['curl -siL -d a=1 "$U/a?status=303&to=/b%3Fstatus=404"', "confirmed"],
    ['curl -siL -d a=1 "$U/a?status=307&to=/b%3Fthen=reset"', "unknown"],
    ['curl -si "$U/a?status=404"; curl -si -d a=1 "$U/a?then=reset"', "unknown"],
    ['curl -sv -d a=1 "$U/a?status=403"', "absent"],
    ['curl -s -w "%{http_code}" -d a=1 "$U/a?status=400"', "absent"],
    ['curl -s -w "\\nHTTP %{http_code} in %{time_total}s\\n" -d a=1 "$U/a?status=503"', "unknown"],
    ['curl -so /dev/null -w "%{http_code}\\n" -d a=1 "$U/a"; echo done', "confirmed"],
    ['S=$(curl -so /dev/null -w "%{http_code}" -d a=1 "$U/a?status=401"); echo "status: $S"', "absent"],
    ['curl -so x -w "%{http_code}" -d a=1 "$U/a"; curl -so x -w "%{http_code}" "$U/a?status=404"', "unknown"],
    ['wget -O- --post-data a=1 "$U/a"', "confirmed"],
    ['wget -qO- --post-data a=1 "$U/a"', "confirmed"],
    ['wget -O- --post-data a=1 "$U/a?status=302"', "unknown"],
    ['wget -O- --post-data a=1 "$U/a?status=301" 2>&1 | cat', "unknown"],
    [`curl -s -d a=1 "$U/a${saying('{"message":"没有权限"}', 403)}" 2>&1 | head`, "unknown"],
    [`curl -s -d a=1 "$U/a${saying('{"message":"Quota used up"}', 402)}"`, "unknown"],
    [`curl -s -d a=1 "$U/a${saying('{"message":"Workflow was started"}')}"`, "confirmed"],
    ['if false; then curl -s -d a=1 "$U/a"; fi', "unknown"],
    ['wget -O- --post-data a=1 "$U/a?status=404" | cat', "absent"],
    ['wget -O- --post-data a=1 "$U/a?status=401"', "absent"],
    ['wget -SO- --post-data a=1 "$U/a?status=400"', "absent"],
    ['wget -qO- --post-data a=1 "$U/a?status=404"', "unknown"],
    ['wget -O- --post-data a=1 "$U/a?status=500"', "unknown"],
    ['wget -O- --post-data a=1 "$U/a?status=303&to=/b%3Fstatus=404"', "confirmed"],
    ['wget -O- -t1 -T1 --post-data a=1 "$U/a?then=withhold"', "unknown"],
    ['wget -O- --waitretry=0 --post-data a=1 "$U/again?then=reset-once&status=400"', "unknown"],
    ['wget -O- --post-data a=1 "$CLOSED"', "absent"],
    ['wget -O- --no-such-option --post-data a=1 "$U/a"', "absent"],
  ])("%s is %s", async (command, is) => {
    expect((await run(command, { mayRewrite: false })).is).toBe(is);
  });
});

test.each([
  ["curl", "curl -s -d 'a=it'\\''s' $U/keyed-curl"],
  ["wget", "wget -qO- --post-data 'a=it'\\''s' $U/keyed-wget"],
])("%s sends our key, and the body as it was", async (program, command) => {
  await run(command, { rules: [{ url: `${env.U}/keyed-*`, key_header: "X-Once" }] });
  const request = received.find(({ pathname }) => pathname === `/keyed-${program}`);
  expect(request).toMatchObject({ body: "a=it's", headers: { "x-once": "key-0" } });
});
