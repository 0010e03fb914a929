import * as fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { fingerprintSecrets, redact } from "./redact.ts";

const RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
const UUID = "693a91f6-7abc-4bc4-97a0-0ec2aa5a5aaa";

/** Each secret is between « and ». */
const SECRETS = [
  `curl -H "Authorization: Bearer «abc.def»" https://x.test`,
  "curl -H 'authorization: Basic «dTpwdw==»' -d a=1",
  "curl -H 'Authorization: Basic «dTpwdwE=»' -d a=1",
  "curl -H Authorization:«abc123» https://x.test",
  `> Authorization: Digest «username="u", response="6629f"»\n> Accept: */*`,
  `curl -H "Cookie: «a=1; session=xyz»" https://x.test`,
  "curl -H 'X-Api-Key: «abcdef»' -H 'PRIVATE-TOKEN: «abcdef»'",
  "curl -su «me:hunter» https://x.test",
  "curl --user '«me:two words»' -b «sid=1» --oauth2-bearer «abc» https://x.test",
  `tool --password «hunter» --token=«abc» --api-key "«a b»" --otp «123456» --name kept`,
  `["tool","--token","«abc»","--name","kept"]`,
  "mysql -u root -p«hunter» db; sshpass -p «hunter» ssh host; docker login -u me -p «hunter»",
  `GH_TOKEN=«abc» STRIPE_KEY='«a b»' PGPASSWORD="«a\\"b»" run`,
  `gh secret set FOO --body «abc» -R o/r; gh secret set B -b"«a; b»" && gh issue create --body kept`,
  "gh secret set FOO \\\n  -b «abc»\ngh pr create -b kept",
  `kubectl -n a create secret generic x --from-literal=db=«abc» --from-literal 'b=«a b»' --from-literal=c="«a&b»"`,
  `fly secrets set DB=«abc» "B=«a b»" --app=kept; heroku config:set -a kept A='«a|b»' B=«abc» && X=kept make`,
  "vault kv put -mount=kept app db=«abc»; netlify env:set DB «abc»; wrangler secret put DB <<< «abc»",
  `aws secretsmanager put-secret-value --secret-id kept --secret-string '«{"db":"a b"}»'`,
  "aws ssm put-parameter --name kept --value «abc»; az keyvault secret set -n kept --value «abc»",
  `echo «abc» | npx wrangler secret put DB; printf '%s' "«a b»" | gh secret set DB; echo kept | cat`,
  "echo -n '«abc»' | docker login -u me --password-stdin",
  "http -a «bob:hunter» x.test; xh --auth=«bob:a1» x.test; etcdctl --user '«root:a b»' put a; tool -u «bob:hunter»",
  "docker exec etcd etcdctl --user «root:Hunter2» get a",
  "//registry.test/:_authToken=«abc»",
  "postgres://me:«p@ss»@db.test:5432/app",
  `https://«${RANDOM}»@github.com/o/r.git`,
  "https://x.test/a?access_token=«abc»&page=2&sig=«a%2Fb»",
  "grant_type=password&client_secret=«abc»&user[password]=«abc»",
  `{"user":"me","password":"«a\\"b, c»","apiKey": "«abc»","headers":{"Authorization":"Bearer «abc»"}}`,
  `curl -d "{\\"token\\":\\"«abc»\\",\\"n\\":1}"`,
  `[{"name":"DB_PASSWORD","value":"«abc»"},{"name":"PORT","value":"80"}]`,
  "PASS=«hunter» aws configure set aws_secret_access_key «wJalr1/K7»",
  "{'secret': '«abc»'}",
  "db:\n  password: «hunter»\n  port: 5432",
  "<password>«hunter»</password>",
  "The password is «hunter2». Log in with token «abc123def».",
  "密码：«hunter»，请保存。验证码是«123456»。密钥为“«abc 123»”",
  `«sk-ant-api03-${RANDOM}» «ghp_${RANDOM}» «github_pat_${RANDOM}» «npm_${RANDOM}» «AIza${RANDOM}»`,
  `«xox${"b"}-1234-${RANDOM}», «AKIA${"IOSFODNN7EXAMPLE"}» and «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln»`,
  `a\n«-----BEGIN RSA ${"PRIVATE"} KEY-----\nMIIE\nabc=\n-----END RSA PRIVATE KEY-----»\nb`,
  `«-----BEGIN ${"PRIVATE"} KEY-----\nMIIE»`,
  "https://api.telegram.org/bot«123456:ABC-def»/sendMessage",
  "https://hooks.slack.com/services/T01/B02/«abcDEF123»",
  "https://discord.com/api/webhooks/123/«abc-DEF»?wait=true",
  `https://open.feishu.cn/open-apis/bot/v2/hook/«${UUID}»`,
  `https://a.webhook.office.com/webhookb2/«${UUID}@${UUID}/IncomingWebhook/abc/${UUID}»`,
  "https://sctapi.ftqq.com/«SCT1abc».send https://api.day.app/«abcDEF»/hello",
  `https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«${UUID}»`,
  "https://oapi.dingtalk.com/robot/send?access_token=«abc»&timestamp=1&sign=«abc»",
];

const ORDINARY = [
  `curl -H "Authorization: Bearer $TOKEN" -u "me:$PASS" -H "Cookie: sid=$SID" https://me:$PASS@x.test`,
  `TOKEN=$(cat file) API_KEY="\${KEY}" tool --token "$TOKEN" --password-stdin --no-password db`,
  `max_tokens: 100, {"max_tokens":100,"token":null,"secret":true,"auth":{"type":"basic"},"next_page_token":"abc"}`,
  "clawmend run --key daily-2027-01-02 -- ./send.sh",
  `curl -H 'Idempotency-Key: ${UUID}' "http://127.0.0.1:80/a?key=${UUID}"`,
  `IDEMPOTENCY_KEY=abc CLAWMEND_KEY=abc PWD=/home/me {"key":"abc"}`,
  `28470c2f1d0e4b5a69788796a5b4c3d2e1f00112 ${UUID} ch_3MmlLrLkdIwHu7ix0snN0B15`,
  "mkdir -p a/b && curl x.test | sort -u && date -u +%H:%M && docker run -u 1000:1000 -p 80:80 app",
  "the token expired. Invalid token: expired. The password is wrong. tests pass: 12",
  "密码错误，令牌已过期，密码：不正确",
  `grep "token=" file`,
  `docker run --rm -u node:node a; docker exec --user "$UID:$GID" a; rsync -a host:dir .; git push -u git@x.test:o/r`,
  "serve -a 127.0.0.1:80; sqlmap -u https://x.test; kubectl create configmap a --from-literal=b=c",
  `gh secret set A --body "$A"; fly secrets set A=$A; echo "$A" | wrangler secret put A`,
  "git@github.com:o/r.git ssh://git@host:22/r https://x.test:8080/@me task-management-service-2027 sk-learn-notes-for-2027",
];

const plain = (sample) => sample.replace(/[«»]/g, "");
const masked = (sample) => sample.replace(/«[^»]*»/g, "[redacted]");

afterEach(() => vi.unstubAllEnvs());

describe("redact", () => {
  it.each(SECRETS)("hides the secrets in %j", (sample) => {
    expect(redact(plain(sample))).toBe(masked(sample));
    expect(redact(masked(sample))).toBe(masked(sample));
  });

  it.each(SECRETS)("hides them inside a JSON string: %j", (sample) => {
    expect(JSON.parse(redact(JSON.stringify({ text: `x\n${plain(sample)}` })))).toEqual({
      text: `x\n${masked(sample)}`,
    });
  });

  it.each(ORDINARY)("leaves %j alone", (text) => expect(redact(text)).toBe(text));

  it("quotes what replaces a JSON number", () => {
    expect(redact('{"otp":123456,"n":1}')).toBe('{"otp":"[redacted]","n":1}');
  });

  it("hides the values of secret variables, however they are spelt", () => {
    vi.stubEnv("SHOP_TOKEN", 'open "sesame"');
    vi.stubEnv("SHOP_PASSWORD", "short");
    vi.stubEnv("SHOP_SECRET", "redacted");
    vi.stubEnv("SHOP_NAME", "corner-shop");
    expect(redact('open "sesame" open \\"sesame\\" open%20%22sesame%22 short corner-shop')).toBe(
      "[redacted] [redacted] [redacted] short corner-shop",
    );
    expect(fingerprintSecrets('open "sesame"')).toBe('open "sesame"');
  });

  const pieces = [
    "password",
    "token",
    "Cookie",
    "Authorization",
    "--token ",
    "curl -u ",
    "密码",
    "Bearer ",
    "://",
    "@",
  ];
  const marks = ["=", ":", ": ", " ", '"', "'", "\\", "\n", ",", "}", "[", "&", "abc", "123456", `ghp_${RANDOM}`];
  const text = fc.array(fc.constantFrom(...pieces, ...marks), { maxLength: 12 }).map((parts) => parts.join(""));

  it("is idempotent, and leaves fingerprints alone", () => {
    const property = fc.property(text, (sample) => {
      expect(redact(redact(sample))).toBe(redact(sample));
      expect(redact(fingerprintSecrets(sample))).toBe(fingerprintSecrets(sample));
    });
    return fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it("keeps JSON valid", () => {
    const property = fc.property(fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text))), (value) => {
      expect(JSON.parse(redact(JSON.stringify(value)))).toBeTypeOf("object");
    });
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });

  const hostile = [
    "a",
    "\\",
    " ",
    "token=",
    'token="',
    "token=a\\n",
    "Cookie: a=",
    "cookie:a=b\\",
    "cookie: a ",
    "://a:",
    "eyJ",
    "eyJ-",
    " sk-",
    "mysql ",
    "docker -u a:",
    "secrets set a=",
    `gh secret set -b "'`,
    "echo a |",
  ];
  it.each([...hostile, "curl -u ", "密码", "password ", "-----BEGIN PRIVATE KEY-----", "--token ", "Bearer "])(
    "reads half a megabyte of %j in linear time",
    (piece) => {
      const began = performance.now();
      redact(piece.repeat(500_000 / piece.length));
      expect(performance.now() - began).toBeLessThan(5000);
    },
  );
});

describe("fingerprintSecrets", () => {
  it.each(SECRETS)("finds the same secrets in %j", (sample) => {
    const printed = fingerprintSecrets(plain(sample));
    expect(printed.replace(/-[\da-f]{8}\]/g, "]")).toBe(masked(sample));
    expect(redact(printed)).toBe(printed);
  });

  it("tells secrets apart", () => {
    const [first, again, other] = ["abc", "abc", "abd"].map((key) => fingerprintSecrets(`https://api.day.app/${key}`));
    expect(first).toBe(again);
    expect(first).not.toBe(other);
  });
});
