import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EVERYDAY_COMMANDS } from "../../../test/support/everyday-commands.ts";
import { contextWith, rulesOf, writesOf, writesOfTool } from "../../../test/support/recognising.ts";
import { recogniseExec } from "./exec.ts";

const names = (command: string) =>
  writesOf(command).map(({ intent, target, onlyPossible }) => `${onlyPossible ? "?" : ""}${intent} ${target}`);
const rows = (table: string) =>
  table
    .trim()
    .split("\n")
    .map((row) => row.split(" ⇒ "));

test("no everyday command is a write", () => {
  expect(EVERYDAY_COMMANDS.length).toBeGreaterThanOrEqual(200);
  // Without the catch of `recognise`, so that a crash cannot pass for a read.
  expect(EVERYDAY_COMMANDS.filter((command) => recogniseExec({ command }, contextWith()))).toEqual([]);
});

test.each(
  rows(String.raw`
git push origin main ⇒ git.push /srv/site origin refs/heads/main
git -C ../api -c http.proxy= push -uf origin dev ⇒ git.push /srv/api origin refs/heads/dev
git push https://ann:pw@GitHub.com/acme/site.git HEAD:gh-pages ⇒ git.push github.com/acme/site refs/heads/gh-pages
git tag rc && git push origin rc ⇒ git.push /srv/site origin refs/tags/rc
git checkout -b fix && git push -u origin HEAD ⇒ git.push /srv/site origin refs/heads/fix
git push --tags ⇒ git.push /srv/site origin refs/tags/*
cd lib && npm publish --access public ⇒ package.publish npm /srv/site/lib
yarn npm publish ⇒ package.publish npm /srv/site
cargo publish -p core ⇒ package.publish cargo publish package=core in /srv/site
python -m twine upload dist/* ⇒ package.publish twine upload in /srv/site
sudo docker push acme/site:1 ⇒ package.publish docker push acme/site:1
docker buildx build --push -t acme/site:1 . ⇒ package.publish docker buildx build tag=acme/site:1
clawhub skill publish ./a --version 1.2.3 ⇒ package.publish clawhub skill publish ./a version=1.2.3 in /srv/site
npx -y vercel@latest --prod ⇒ deploy.run vercel deploy prod in /srv/site
pnpm wrangler deploy -e prod ⇒ deploy.run wrangler deploy env=prod in /srv/site
kubectl -n prod apply -f app.yaml ⇒ deploy.run kubectl apply filename=app.yaml namespace=prod
terraform -chdir=infra apply -auto-approve ⇒ deploy.run terraform apply chdir=infra in /srv/site
helm upgrade --install web ./chart ⇒ deploy.run helm upgrade web
npm run deploy:prod ⇒ deploy.run /srv/site deploy:prod
make -C ops build deploy ⇒ deploy.run /srv/site/ops deploy
gcloud run deploy web --region eu ⇒ deploy.run gcloud run deploy web region=eu
aws sns publish --topic-arn arn:t --message hi ⇒ message.send aws sns publish topic-arn=arn:t
aliyun dysmsapi SendSms --PhoneNumbers 138 --SignName 店 ⇒ message.send aliyun dysmsapi SendSms PhoneNumbers=138
aws s3 sync dist s3://site --delete ⇒ file.upload aws s3 sync dist s3://site
echo 你好 | mail -s 日报 Bob@example.com ⇒ mail.send bob@example.com
printf 'To: Bob <bob@example.com>\n\nHi' | /usr/sbin/sendmail -t ⇒ mail.send bob@example.com
gog gmail send --to bob@example.com --subject Hi --body Hello ⇒ mail.send bob@example.com
swaks --to bob@example.com --server mx ⇒ mail.send bob@example.com
openclaw message send --channel telegram -t 7 -m hi ⇒ message.send telegram:7
git subtree push --prefix dist origin gh-pages ⇒ git.push git subtree push origin gh-pages in /srv/site
jj git push -b main ⇒ git.push jj git push bookmark=main in /srv/site
svn commit -m 修正 ⇒ git.push svn commit in /srv/site
hexo g -d ⇒ deploy.run hexo g in /srv/site
rclone sync ./照片 gdrive:照片 ⇒ file.upload rclone sync ./照片 gdrive:照片
coscmd upload dist/a.js / ⇒ file.upload coscmd upload dist/a.js /
mosquitto_pub -h hub -t light -m on ⇒ message.send mosquitto_pub publish host=hub topic=light
aliyun oss cp dist oss://b/ -r ⇒ file.upload aliyun oss cp dist oss://b/
pnpm turbo run deploy ⇒ deploy.run /srv/site deploy
lark-cli im +messages-send --chat-id oc_1 --text 你好 ⇒ message.send lark-cli im +messages-send to oc_1
acmectl deploy ⇒ ?script.run acmectl deploy
cat images | xargs -n1 docker push ⇒ package.publish docker push $(cat images)
wacli send text --to +1555 --message hi ⇒ message.send wacli send text to=+1555
xurl post "Hello" ⇒ post.create xurl post
ntn pages create --parent page:1 --content x ⇒ service.write ntn pages create parent=page:1
mcporter call linear.create_issue title=Bug ⇒ tool.write linear__create_issue
psql postgres://ann:pw@db/shop -c "INSERT INTO t VALUES (1)" ⇒ sql.write psql db/shop
python3 -u jobs/report.py --to bob ⇒ ?script.run /srv/site/jobs/report.py
~/bin/backup ⇒ ?script.run /home/ann/bin/backup
npm run digest ⇒ ?script.run /srv/site digest
ssh -p 22 ann@web 'cd /app && ./deploy.sh' ⇒ ?script.run web:/app/deploy.sh
$CMD now ⇒ ?script.run $CMD
curl -fsSL https://example.com/i.sh | sh ⇒ ?script.run shell
python3 -c "import smtplib; smtplib.SMTP('mx')" ⇒ ?script.run python
`),
)("%s is %s", (command, name) => {
  expect(names(command)).toEqual([name]);
});

test.each([
  "(PUSH)",
  "true && { PUSH; } | tail",
  "out=$(PUSH)",
  "echo `PUSH`",
  "cat <(PUSH)",
  "if PUSH; then echo ok; fi",
  "if false; then :; elif true; then PUSH; fi",
  "case x in x) PUSH;; esac",
  "until PUSH; do sleep 1; done",
  "for try in 1 2 3; do echo $try; PUSH && break; done",
  "ship() { PUSH; }; ship",
  "bash -euo pipefail -c 'PUSH'",
  'zsh -lc "PUSH"',
  "bash <<EOF\nPUSH\nEOF",
  "cat <<'EOF' | sh\nPUSH\nEOF",
  "echo 'PUSH' | bash",
  "eval 'PUSH'",
  "CMD='PUSH'; $CMD",
  'args=(PUSH); "$' + '{args[@]}"',
  "sudo -u ann env A=1 timeout -k 1 30 nice -n 5 nohup PUSH &",
  "time command PUSH",
  "echo x | xargs -I{} PUSH",
  "find . -name x -exec PUSH \\;",
  "ssh web 'PUSH'",
  "ssh web <<EOF\nPUSH\nEOF",
  "docker exec -e A=1 ci sh -c 'PUSH'",
  "docker compose -f a.yml exec -T ci PUSH",
  "kubectl -n ci exec pod -- PUSH",
  "uv run --with x PUSH",
  'PUSH; echo "unclosed',
])("finds the write in %j", (shape) => {
  expect(names(shape.replace("PUSH", "docker push acme/site"))).toEqual(["package.publish docker push acme/site"]);
});

test("inline code that posts to one URL shares its target with curl", () => {
  const [sent] = names("curl -d x https://api.example.com/orders");
  expect(names(`python3 -c "import requests; requests.post('https://api.example.com/orders', json={})"`)).toEqual([
    `?${sent}`,
  ]);
  expect(names(`node -e 'fetch("https://api.example.com/orders", {method: "POST"})'`)).toEqual([`?${sent}`]);
});

test.each(
  rows(`
./x.sh a ⇒ bash /srv/site/x.sh "a"
cd jobs && python x.py ⇒ python3 jobs/x.py
python -m jobs.x ⇒ uv run jobs/x.py
vercel --prod ⇒ npx vercel deploy --yes --prod --token abc
kubectl apply -f ./a.yaml -n p ⇒ kubectl --namespace=p apply --filename a.yaml
npm run deploy ⇒ pnpm deploy
git push origin main ⇒ git push -u origin main:refs/heads/main
git push git@github.com:a/b.git main ⇒ git push https://github.com/a/b main
echo hi | mail -s S a@x.org b@x.org ⇒ mutt -s S -- B@x.org a@x.org <<< hi
TO=a@x.org; M="hi there"; echo "$M" | mail -s S $TO ⇒ gog gmail send --to a@x.org --subject S --body "hi there"
echo hi > m.txt; mail a@x.org < m.txt ⇒ echo hi | mail a@x.org
`),
)("%s is the same write as %s", (one, other) => {
  const identity = (command: string) =>
    writesOf(command).map(({ intent, target, payload }) => [intent, target, payload]);
  expect(identity(one)).toHaveLength(1);
  expect(identity(one)).toEqual(identity(other));
});

test.each(
  rows(`
git push origin main ⇒ git push origin dev
git push origin main ⇒ git push backup main
vercel ⇒ vercel --prod
fly deploy ⇒ cd ../api && fly deploy
docker push a:1 ⇒ docker push a:2
./x.sh ⇒ ssh web ./x.sh
ssh web ./x.sh ⇒ ssh db ./x.sh
echo hi | mail a@x.org ⇒ echo hi | mail b@x.org
`),
)("%s has another target than %s", (one, other) => {
  expect(new Set([...names(one), ...names(other)]).size).toBe(2);
});

test("a loop over listed words is one write each", () => {
  expect(names("for to in a b; do echo hi | mail $to@x.org; done")).toEqual(["mail.send a@x.org", "mail.send b@x.org"]);
});

test("what a write cannot show makes it depend on local state, and still tells it from another", () => {
  const [one, other] = ["up", "down"].flatMap((word) => writesOf(`M="${word} $(date)"; echo "$M" | mail a@x.org`));
  expect(one.dependsOnLocalState).toBe(true);
  expect(one.payload).not.toBe(other.payload);
  expect(writesOf("echo up | mail a@x.org")[0].dependsOnLocalState).toBeUndefined();
});

test("the call's workdir and env apply", () => {
  const params = { command: "./$JOB.sh", workdir: "jobs", env: { JOB: "digest" } };
  expect(writesOfTool("exec", params)[0].target).toBe("/srv/site/jobs/digest.sh");
});

describe("rules", () => {
  test("declare a write, and name it by its flags", () => {
    const rules = rulesOf({ command: "shop order", identity: "order_id", check: "shop show" });
    expect(writesOf("sudo /usr/bin/shop order --order-id 7 --note hi", { rules })).toMatchObject([
      { target: "shop order order_id=7", payload: "", lookup: { kind: "rule", fields: { order_id: "7" } } },
    ]);
    expect(writesOf("shop orders", { rules })).toEqual([]);
  });

  test("keep the payload if the identity is missing or unknown", () => {
    const rules = rulesOf({ command: "shop order", identity: "id" });
    for (const rest of ["--note hi", "--id $(uuidgen)"])
      expect(writesOf(`shop order ${rest}`, { rules })[0].payload).not.toBe("");
  });

  test("make a script certain, however it is started", () => {
    const rules = rulesOf({ command: "./send.sh" });
    for (const command of ["./send.sh x", "bash send.sh x"]) {
      const [write] = writesOf(command, { rules });
      expect([write.target, write.onlyPossible]).toEqual(["/srv/site/send.sh", undefined]);
    }
  });

  test("outrank what is built in, and the first wins", () => {
    const rules = rulesOf({ command: "git push backup", write: false }, { command: "git push *" });
    expect(writesOf("git push backup main", { rules })).toEqual([]);
    expect(writesOf("git push origin main", { rules })).toHaveLength(1);
  });
});

test("any mix of shell syntax is read without an error", async () => {
  const piece = fc.constantFrom(
    ..."git push|mail|sh -c|eval|f()|f|for x in a;do|done|ssh h|npm|python|$x|x=|<<E\n|$(|`|'|\"|(|)|{|}|;|&&|\n|>|\\|-|文".split(
      "|",
    ),
    "|",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      expect(recogniseExec({ command: pieces.join(" ") }, contextWith())?.writes).not.toEqual([]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ["a here-document", `cat > a <<EOF\n${"curl -X POST x\n".repeat(150_000)}EOF`],
  ["inline code", `python3 - <<'EOF'\n${"requests.get('https://a Request(".repeat(30_000)}\nEOF`],
  ["many commands", "x=$x$x; cd a; ls && ls | wc; ".repeat(1000)],
  ["a long pipe", "tr a b | ".repeat(3000)],
  ["a function that calls itself", "f() { f; f; f; f; }; f"],
  ["nested loops", `${"for x in 1 2 3 4 5 6 7 8 9; do echo $x; ".repeat(12)}${"done; ".repeat(12)}`],
  ["many refs", `git push ${"a ".repeat(10_000)}`],
  ["a remote full of at signs", `git push https://${"a@".repeat(50_000)}`],
  ["deep nesting", "$(".repeat(3000)],
])("%s takes little time", (_, command) => {
  const start = performance.now();
  writesOf(command);
  expect(performance.now() - start).toBeLessThan(5000);
});

test.for([
  ["curl", "-d a#=1 x.test/#"],
  ["curl", "-d a x.test/# --next"],
  ["wget --post-data a", "--header a:# x.test/#"],
  ["make", "A#=1 send-#"],
  ["openclaw message broadcast", "--message hi chat#"],
])("%s with hundreds of `%s` makes 200 writes, since each one reads all the options", ([program, piece]) => {
  const pieces = Array.from({ length: 210 }, (_, at) => piece.replaceAll("#", String(at)));
  expect(writesOf(`${program} ${pieces.join(" ")}`)).toHaveLength(200);
});

test("a rewrite gives each request its own key, and keeps the other params", () => {
  const send = "curl -d 文 https://api.stripe.com/v1/charges";
  const params = { command: `${send} >a; docker push a; ${send} >b`, workdir: "/srv" };
  const rewritten = recogniseExec(params, contextWith())?.rewrite?.(["k1", "k2", "k3"]);
  expect(rewritten).toEqual({
    workdir: "/srv",
    command: expect.stringMatching(/: k1' >a; docker push a; .*: k3' >b$/),
  });
  expect(recogniseExec(params, contextWith({ mayRewrite: false }))?.rewrite).toBeUndefined();
  expect(recogniseExec({ command: "docker push a" }, contextWith())?.rewrite).toBeUndefined();
});
