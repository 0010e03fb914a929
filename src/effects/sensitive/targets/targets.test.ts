import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createGround, isInstalled, plant } from "../../../../test/support/deletes.ts";
import { EVERYDAY_COMMANDS } from "../../../../test/support/everyday-commands.ts";
import { targetsOf } from "./targets.ts";

const FILES = {
  "a.txt": "a",
  "b.txt": "b",
  "c.log": "c",
  "my notes.md": "notes",
  "报告.md": "report",
  "-dash": "dash",
  "[id].js": "page",
  ".env": "secret",
  "package.json": JSON.stringify({ scripts: { reset: 'rm -rf proj "$npm_config_x"', build: "rm -rf logs" } }),
  "list.lst": "a.txt\nproj/src/main.py\n",
  "proj/README.md": "readme",
  "proj/.hidden": "hidden",
  "proj/src/main.py": "main",
  "proj/src/big.log": 3000,
  "proj/empty/": "",
  "logs/1.log": { daysOld: 30 },
  "logs/2.log": { daysOld: 10 },
  "logs/3.log": { daysOld: 1 },
  link: { linkTo: "proj" },
  deep: { linkTo: "proj/src" },
  "../docs/cv.md": "cv",
  "tidy.sh": '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\ncase "$1" in\n  all) rm -rf proj;;\n  *) rm -r logs;;\nesac\n',
  "bin/wipe.py":
    "import shutil, sys\nfrom pathlib import Path\nROOT = Path(__file__).resolve().parent.parent\nshutil.rmtree(ROOT / sys.argv[1])\n",
};
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("¤", "$").replaceAll("´", "`"));

const SHELL_FORMS = lines(String.raw`
rm a.txt b.txt
rm proj a.txt
/bin/rm -rf -- proj -dash
\rm proj --recursive --force
rm "my notes.md" 报告.md '[id].js'
unlink a.txt
shred -n 1 -u a.txt
rm link
rm -rf link/
ln -s proj p && cd p && rm README.md
rm deep/../README.md
rm *.txt ?.log
rm [ab].* [!a-b].log
rm -rf proj/*
rm -rf proj/.[!.]* */src
shopt -s dotglob; rm -rf proj/*
shopt -s globstar; rm proj/**/*.log
rm -r proj/!(README.md)
rm {a,b}.txt logs/{1..2}.log proj/{README.md,src/{main.py,"none at all"}}
rm -r ~/docs
rm -r "$HOME/docs" ¤{PWD}/proj
D=proj; P="*.txt"; rm -r "$D"/src $P
F="a.txt b.txt"; rm $F
F=a.md; rm "¤{F%.*}.txt" "¤{NONE:-b.txt}"
L=(a.txt "my notes.md" logs/*); rm "¤{L[@]}"
cd proj && rm -r src
cd proj/src; cd ..; rm README.md
(cd proj && rm README.md); rm a.txt
pushd proj; rm README.md; popd; rm a.txt
cd proj; cd -; rm a.txt
cd missing; rm *.txt
cd missing && rm *.txt; rm c.log
cd missing || rm c.log; cd missing || exit 1; rm *.txt
mkdir new; cd new; rm -f *.txt ../c.log
for f in *.txt; do rm "$f"; done
for f in logs/*; do [ "$f" = logs/2.log ] && continue; rm "$f"; done
for i in $(seq 1 2); do rm logs/$i.log; done
for f in *; do if [[ $f == *.md && -f $f ]]; then rm -- "$f"; fi; done
if [ -d missing ]; then rm a.txt; else rm b.txt; fi
while read -r f; do rm "$f"; done < list.lst
find . -name '*.md' -print0 | while IFS= read -r -d '' f; do rm "$f"; done
while read f; do rm "$f"; done < <(ls logs/*)
wipe() { local d=$1; rm -rf "$d"; }; wipe proj; wipe logs
trap 'rm "$F"' EXIT; F=a.txt
rm $(cat list.lst)
rm ´ls *.txt´
xargs rm < list.lst
echo a.txt b.txt | xargs -n1 rm
ls -t logs/* | tail -n +2 | xargs -r rm -f
ls | grep '\.txt$' | grep -v ^a | xargs -I{} rm {}
find . -name '*.log' -delete
find logs -type f -mtime +7 -delete
find proj -mindepth 1 -delete
find proj -delete -name '*.tmp'
find . -regex '.*\.\(txt\|py\)' -delete
find . -regextype posix-extended -iregex '.*/(readme|a)\.\w+' | xargs rm
find logs -type f -newermt 2001-01-01 | xargs rm
tar czf out.tgz --remove-files proj
tar -C proj -cf out.tar --remove-files src
find . -maxdepth 1 -type f ! -name '*.txt' -delete
find . \( -name '*.py' -o -iname 'readme*' \) -exec rm {} \;
find . -path ./proj -prune -o -name '*.log' -exec rm -f {} +
find proj -size +2k -exec echo {} \; -delete
find link/ -name '*.md' -execdir rm {} \;
find . -type d -name src -exec sh -c 'rm -r "$1"' _ {} \;
find . -name '*.md' -print0 | xargs -0 rm
find logs -type f > found; xargs rm < found
command env X=1 nice timeout 5 rm a.txt
bash -c 'cd proj && rm -r src'
eval "rm a.txt"
sh <<EOF⏎rm a.txt⏎EOF
bash tidy.sh
./tidy.sh all
cat > x.sh <<'EOF'⏎rm -r proj⏎EOF⏎chmod +x x.sh && ./x.sh
T=$(mktemp -d) && mv proj "$T" && rm -rf "$T" a.txt
mv proj old && rm -r old
node -e "require('fs').rmSync('proj', { recursive: true, force: true })"
node -e "const fs = require('node:fs'), path = require('path'); fs.readdirSync('logs').forEach((f) => fs.unlinkSync(path.join('logs', f)))"
perl -e 'unlink "a.txt"'
`);
const PYTHON_FORMS = lines(`
python3 -c "import shutil; shutil.rmtree('proj')"
python3 - <<'EOF'⏎import os, glob⏎base = os.path.expanduser("~/work")  # it's here⏎for f in glob.glob(f"{base}/*.txt"):⏎    os.remove(f)⏎EOF
python3 -c "from pathlib import Path; [p.unlink() for p in Path('.').rglob('*.py')]"
python3 -c "import subprocess; subprocess.run(['rm', '-r', 'logs'])"
python3 bin/wipe.py proj
python3 -c "import os; list(map(os.remove, ['a.txt', 'b.txt']))"
python3 -c "import os⏎for root, _, names in os.walk('proj'):⏎  for n in names: os.unlink(os.path.join(root, n))"
`);
const RSYNC_FORMS = lines(`
rsync -a --delete logs/ proj/
rsync -a --delete --exclude src --exclude '.*' logs/ proj
rsync -a --delete proj/empty/ logs
`);

async function expectForeseen(ground, command) {
  const { deleted, vanished } = await ground.compare(command);
  expect(vanished).not.toEqual([]);
  expect(deleted).toEqual(vanished);
}

describe.skipIf(process.platform !== "linux")("what bash deletes is what was worked out", () => {
  const forms = [
    ...SHELL_FORMS,
    ...(isInstalled("python3") ? PYTHON_FORMS : []),
    ...(isInstalled("rsync") ? RSYNC_FORMS : []),
  ];
  test.each(forms)("%s", async (command) => {
    const ground = createGround(FILES);
    chmodSync(join(ground.cwd, "tidy.sh"), 0o755);
    await expectForeseen(ground, command);
  });

  test("a new file pushes an old one over the edge", async () => {
    const { deleted, vanished } = await createGround(FILES).compare(
      "date > logs/4.log; ls -t logs/* | tail -n +4 | xargs rm",
    );
    expect(vanished).toEqual(["logs/1.log"]);
    expect(deleted).toContain("logs/1.log");
  });

  function repository(indexVersion = 2) {
    const ground = createGround({
      "a.txt": "a",
      "src/main.py": "m",
      "src/util.py": "u",
      ".gitignore": "*.log\nlocal/\n",
    });
    ground.git("init", "-q");
    ground.git("add", ".");
    ground.git("commit", "-qm", "first");
    ground.git("update-index", "--index-version", String(indexVersion));
    plant(ground.cwd, {
      "new.txt": "n",
      "c.log": "c",
      "src/new.py": "n",
      "src/.gitignore": "!kept.log\n",
      "src/kept.log": "k",
    });
    plant(ground.cwd, { "draft/one.md": "1", "draft/d.log": "d", "local/db": "db" });
    return ground;
  }

  test.each([
    ["git clean -f"],
    ["git clean -fd", 4],
    ["git clean -fdx -e new.txt"],
    ["git clean -fdX"],
    ["git -C src clean -f"],
    ["git clean -f draft"],
    ["git rm -r src", 4],
    ["git rm '*.txt'"],
    ['cd "$(git -C src rev-parse --show-toplevel)" && rm new.txt'],
  ])("%s", (command, version) => expectForeseen(repository(version), command));

  test("a clean worktree goes with its ignored files", async () => {
    const ground = repository();
    ground.git("worktree", "add", "-q", "../side");
    plant(ground.cwd, { "../side/local/db": "db" });
    const { deleted, vanished } = await ground.compare("git worktree remove ../side");
    expect([deleted, vanished]).toEqual([["../side/local/db"], expect.arrayContaining(deleted)]);
  });

  test.each(["git reset --hard", "git checkout -- .", "git restore src"])(
    "%s keeps what was edited",
    async (command) => {
      const ground = repository();
      plant(ground.cwd, { "src/main.py": "edited" });
      expect(await ground.compare(command)).toMatchObject({
        changed: ["src/main.py"],
        extra: ["src/main.py"],
        deleted: [],
      });
    },
  );

  test.each([
    "echo x > a.txt",
    ": > a.txt",
    "{ date; } > a.txt",
    "truncate -s 0 a.txt",
    "cp b.txt a.txt",
    "mv b.txt a.txt",
    "date | tee a.txt",
    "dd if=b.txt of=a.txt",
  ])("%s is an overwrite", async (command) => {
    expect(await createGround(FILES).compare(command)).toMatchObject({
      changed: ["a.txt"],
      extra: ["a.txt"],
      deleted: [],
    });
  });
});

describe("worked out, and not run", () => {
  const PROJECT = ["proj/.hidden", "proj/README.md", "proj/src/big.log", "proj/src/main.py"];

  test.each([
    ["sudo -u root rm -rf proj", PROJECT],
    ["clawmend run --key k -- rm -r proj", PROJECT],
    ["npx rimraf proj", PROJECT],
    ["zip -rm old.zip proj", PROJECT],
    ["cd logs && npm run reset", PROJECT],
    ["yarn reset", PROJECT],
    ["npm run build; zip -r old.zip proj; tar czf old.tgz proj", []],
    ["pwsh -Command \"Remove-Item -Recurse -Force 'proj'\"", PROJECT],
    ["cmd /c 'rd /s /q proj'", PROJECT],
    ["cmd.exe /c 'del /s /q *.py'", ["bin/wipe.py", "proj/src/main.py"]],
  ])("%s", async (command, deleted) => {
    expect(await createGround(FILES).foresee(command)).toMatchObject({ deleted, unknown: [] });
  });

  test.each([
    [String.raw`Remove-Item -Path .\proj -Recurse -ErrorAction SilentlyContinue`, PROJECT],
    [String.raw`$d = "$env:HOME\work\proj"; if (Test-Path $d) { rm $d -r -fo }`, PROJECT],
    [String.raw`Set-Location proj; del README.md, src\*.py`, ["proj/README.md", "proj/src/main.py"]],
    [
      "Get-ChildItem proj -Recurse -Filter *.log | Where-Object { $_.Length -gt 0 } | Remove-Item",
      ["proj/src/big.log"],
    ],
    ['cmd /c "if exist proj rmdir /s /q proj"', PROJECT],
    ["Remove-Item proj -Recurse -WhatIf", []],
  ])("in PowerShell: %s", async (command, deleted) => {
    expect(await createGround(FILES).foresee(command, { ground: { shell: "powershell" } })).toMatchObject({
      deleted,
      unknown: [],
    });
  });

  test.each(
    lines(`
rm -rf "$UNSET/"*
rm $(./pick)
cd "$(./pick)" && rm -r src
curl -s example.test | xargs rm
find . -user nobody | head -1 | xargs rm
i=1; while ./more; do rm logs/$i.log; i=$((i+1)); done
while [ -n "$(ls logs)" ]; do rm "logs/$(ls logs | head -1)"; done
if ./pick; then D=proj; else D=logs; fi; rm -r $D
python3 -c "import shutil; shutil.rmtree(input())"
node -e "fs.rmSync(pick(), { recursive: true })"
ssh web 'rm -rf /srv/site'
docker run -v "$PWD":/app alpine rm -rf /app/proj
rsync -a --delete proj/ web:/srv/site
pwsh -c 'ls | ForEach-Object { Remove-Item $_.FullName }'
ls | sed 's/^/rm /' | sh
ls | awk '{print "rm " $1}' | bash
rm {1..999999999}
`),
  )("unknown: %s", async (command) => {
    expect((await createGround(FILES).foresee(command)).unknown).not.toEqual([]);
  });

  test.each(
    lines(`
T=$(mktemp); echo x > "$T"; rm -f "$T"
T=$(mktemp -d) || exit; trap 'rm -rf "$T"' EXIT; cd "$T"; rm -rf *
rm -f /tmp/out.$$ /tmp/part-$N missing ""
rm -rf "$APP/node_modules" "$(npm root)/.cache"
set -e; cd missing; rm -rf *
echo 'rm -rf proj'; grep -r 'rm -rf' .; rm --help a.txt
git rm --cached a.txt; git clean -n; rsync -an --delete logs/ proj/
echo more >> a.txt; cp -n b.txt a.txt
python3 -c "import tempfile, shutil; d = tempfile.mkdtemp(); shutil.rmtree(d); [1].remove(1)"
ssh web 'rm -f /tmp/upload.tgz'
docker run --rm alpine rm -rf /var/lib
`),
  )("nothing: %s", async (command) => {
    expect(await createGround(FILES).foresee(command)).toMatchObject({ deleted: [], extra: [], unknown: [] });
  });

  test("a script's own tidying is let be, but not a tree that it may take", async () => {
    const { foresee } = createGround({
      "report.py": "import os\ndef done(path):\n    os.remove(path)\n",
      "build.sh": 'rm -rf "$OUT"\n',
      "purge.sh": 'rm -rf "$OUT"\n',
    });
    expect((await foresee("python3 report.py; ./build.sh")).unknown).toEqual([]);
    expect((await foresee("./purge.sh")).unknown).toEqual(["$OUT"]);
    expect((await foresee("./purge.sh", { ignore: ["purge.sh"] })).unknown).toEqual([]);
  });

  test.skipIf(process.platform !== "linux")("a name that is not UTF-8 is not passed over", async () => {
    const { cwd, foresee } = createGround({ "old/": "" });
    writeFileSync(Buffer.concat([Buffer.from(`${cwd}/old/`), Buffer.from([0xb1, 0xa8, 0xb8, 0xe6])]), "GBK");
    for (const command of ["rm -r old", "rm old/*"]) expect((await foresee(command)).unknown).toHaveLength(1);
  });

  test("a dated name is worked out", async () => {
    const name = `db-${new Date(Date.now() - 7 * 86_400_000).toLocaleDateString("sv")}.sql`;
    const { foresee } = createGround({ [name]: "old", "db-2001-01-01.sql": "older" });
    expect((await foresee("rm db-$(date -d '7 days ago' +%F).sql")).deleted).toEqual([name]);
  });

  test("workdir, a sandbox's mount, a node, and the file tools", async () => {
    const { foresee } = createGround(FILES);
    const exec = (command, ground, workdir) => foresee("", { params: { command, workdir }, ground });
    expect((await exec("rm README.md", {}, "proj")).deleted).toEqual(["proj/README.md"]);
    expect(await exec("rm /workspace/a.txt b.txt /etc/hosts", { mount: "/workspace" })).toMatchObject({
      deleted: ["a.txt", "b.txt"],
      unknown: [],
    });
    expect(await exec("rm a.txt", { host: "node", cwd: undefined })).toMatchObject({
      deleted: [],
      unknown: ["node:a.txt"],
    });
    const input =
      "*** Begin Patch\r\n*** Delete File: @a.txt\r\n*** Add File: n\r\n+*** Delete File: b.txt\r\n*** End Patch";
    expect((await foresee("", { tool: "apply_patch", params: { input } })).deleted).toEqual(["a.txt"]);
    expect((await foresee("", { tool: "write", params: { path: "~/docs/cv.md" } })).extra).toEqual(["../docs/cv.md"]);
  });

  test("nearly every everyday command is let through without a look at any folder", () => {
    const { cwd, env } = createGround(FILES);
    const looked = EVERYDAY_COMMANDS.filter((command) =>
      targetsOf({ tool: "exec", params: { command } }, { cwd, env }),
    );
    expect(looked.length).toBeLessThan(EVERYDAY_COMMANDS.length / 20);
  });
});
