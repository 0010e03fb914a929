const ONE_LINERS = String.raw`
ls -la
ls deploy/ release/
pwd
cat README.md
cat deploy.sh
head -50 scripts/publish.sh
tail -f /var/log/syslog
wc -l src/*.ts
tree -L 2
du -sh node_modules
df -h
free -m
ps aux | grep node
lsof -i :3000
which curl
command -v vercel
type git
env | sort
printenv PATH
date +%F
uname -a
whoami && id
sleep 5
mkdir -p build/release && cd build/release
cp -r dist/ backup/
mv a.txt b.txt
rm -rf node_modules dist
chmod +x deploy.sh
touch send.py
ln -sf a b
tar czf out.tgz src
unzip -o data.zip -d data
diff -u a b
sed -i 's/git push/git pull/' notes.md
awk -F, '{print $2}' data.csv | sort | uniq -c
jq '.scripts.deploy' package.json
grep -rn "curl -X POST" .
grep -E 'npm publish|git push' -r docs
rg "requests.post" --type py
find . -name '*.sh' -exec grep -l deploy {} +
find . -name '*.pyc' -delete
ls *.py | xargs wc -l
git ls-files | xargs -n1 dirname | sort -u
echo "git push origin main"
echo 'curl -X POST https://api.example.com/orders' >> notes.md
printf '%s\n' "npm publish"
echo "你好，请发送报告给张三"
grep -r "发布" 文档/
cat 日报.md | head -20
mkdir -p 项目/部署 && ls 项目
git commit -m "修复：推送失败的问题 🚀"
git status
git log --oneline -10
git log --grep push
git diff HEAD~1
git show HEAD:deploy.sh
git branch -a
git add -A && git commit -m "push the button"
git commit -m push
git stash push -m wip
git stash pop
git checkout -b feature/push
git switch main
git fetch --all --prune
git pull --rebase
git clone https://github.com/acme/site.git
git remote -v
git remote set-url --push origin git@github.com:acme/site.git
git tag v1.2.0
git rebase main
git merge --no-ff dev
git push --dry-run
git push -n origin main
git push --help
git help push
git config push.default current
git -C site status
git ls-remote origin
npm test
npm ci
npm install
npm i -D vitest
npm install -g vercel
npm run build
npm run lint -- --fix
npm run test:e2e
npm run typecheck && npm run format
npm run dev &
npm run build:release
npm run deploy:check
npm run deploy -- --dry-run
npm run
npm start
npm view react version
npm outdated
npm audit fix
npm pack
npm version patch
npm publish --dry-run
npm help publish
npm whoami
npx tsc --noEmit
npx vitest run src/send.test.ts
npx -y prettier --write .
npx eslint . --ext .ts
npx playwright test
npx @biomejs/biome check
npx create-next-app@latest site
./node_modules/.bin/jest
pnpm install --frozen-lockfile
pnpm -r build
pnpm --filter web test
pnpm add -D wrangler
pnpm exec tsc
yarn
yarn build
yarn add express
yarn workspace web lint
bun install
bun test
bun run build
deno test
deno fmt
node --version
node --test
node --check send.js
node -e "console.log(1 + 1)"
node -p "require('./package.json').version"
node scripts/build.mjs
node -e "fetch('https://api.example.com/items').then((r) => r.json()).then(console.log)"
python --version
python3 -m venv .venv && source .venv/bin/activate
. ~/.nvm/nvm.sh && nvm use 22
eval "$(ssh-agent -s)"
eval "$(pyenv init -)"
set -a; source .env; set +a
pip install -r requirements.txt
python -m pip install requests twine
python -m pytest -x tests/
python -m unittest discover
python -m json.tool data.json
python -m http.server 8000
python -m build
python -m py_compile send.py
python manage.py test
python manage.py makemigrations
python setup.py sdist
python tests/test_send.py
python test_deploy.py
python send.py --help
python3 -c "import json; print(json.load(open('a.json'))['url'])"
python3 -c "import requests; print(requests.get('https://api.example.com/items').text)"
python3 -c "import requests; print(requests.__version__)"
python3 -c 'import platform; print(platform.system())'
cat a.json | python3 -c "import sys, json; print(len(json.load(sys.stdin)))"
.venv/bin/pytest -q
$PYTHON -m pytest
pytest -k "deploy and not slow"
uv run pytest
uv sync
uv pip install httpx
poetry install
poetry run mypy .
ruff check . && black .
twine check dist/*
perl -pi -e 's/foo/bar/g' a.txt
ruby -v
bundle exec rspec
php -l index.php
php artisan test
composer require symfony/mailer
cargo build --release
cargo test
cargo clippy
cargo publish --dry-run
go build ./...
go test -race ./...
go run .
go mod tidy
make
make -j8 all
make test
make install
make -n deploy
./configure --prefix=/usr && make
cmake --build build --config Release
./gradlew build
./gradlew :app:assembleRelease
./gradlew publishToMavenLocal
mvn clean package -DskipTests
./mvnw test
dotnet publish -c Release
./build.sh
bash scripts/run-tests.sh
bash -n deploy.sh
sh -c 'ls | wc -l'
bash -lc "npm test"
shellcheck deploy.sh
docker ps -a
docker build -t acme/site:1.0 .
docker logs -f web
docker pull nginx
docker images
docker compose up -d
docker compose logs --tail 50
docker run --rm -v "$PWD":/app -w /app node:22 npm test
docker exec -it db psql -U app -c "SELECT count(*) FROM orders"
kubectl get deploy -n prod
kubectl describe pod web
kubectl logs deploy/web
kubectl rollout status deploy/web
kubectl apply -f app.yaml --dry-run=client
kubectl config set-context --current --namespace prod
helm list
helm template site ./chart
helm repo update
terraform init && terraform plan
terraform apply --help
vercel --version
vercel ls
vercel env pull
wrangler dev
wrangler deploy --dry-run
fly status
netlify status
aws s3 ls s3://bucket
aws s3 cp s3://bucket/a.csv .
aws sts get-caller-identity
aws ec2 describe-instances
aws deploy list-deployments
aws eks update-kubeconfig --name prod
gcloud run services list
gcloud config set project acme
az account show
aliyun ecs DescribeInstances
systemctl restart nginx
sudo apt-get install -y mailutils
brew install himalaya
journalctl -u web --since today
rsync -av dist/ web:/var/www/
rclone copy gdrive:照片 ./照片
hexo clean && hexo g
svn update && jj git fetch
scp a.txt web:/tmp/
ssh web 'uptime; df -h'
ssh web "docker compose pull && docker compose up -d"
ping -c 3 example.com
dig example.com
curl -s https://api.example.com/items | jq .
curl -fsSLO https://example.com/a.tgz
curl -I https://example.com
curl "wttr.in/北京?format=3"
wget -q https://example.com/a.zip
gh pr list
gh issue view 12
gh api repos/acme/site/issues
sqlite3 app.db "SELECT * FROM orders"
psql -c "SELECT 'delete from x'"
mysql -u root -e 'SHOW TABLES'
mail -H
himalaya envelope list
gog gmail search 'newer_than:7d'
xurl search "openclaw" -n 5
ntn api v1/search query=roadmap
mcporter call linear.list_issues team=ENG
openclaw status
openclaw message read --channel slack --target C1
openclaw message send --target 1 --message hi --dry-run
clawmend run --key daily -- curl -d x https://api.example.com/orders
clawmend effects list
pnpm turbo run build --filter=web
gradle dependencies --configuration releaseRuntimeClasspath
/opt/conda/bin/conda env list
systemctl status deploy
echo send --to bob
acmectl deploy list
notify-send "Build done"
ffmpeg -i a.mp4 a.gif
for f in *.md; do wc -l "$f"; done
while read -r line; do echo "$line"; done < list.txt
if [ -f deploy.sh ]; then echo found; fi
deploy() { git push; }
alias gp='git push'
# git push origin main
time npm run build 2>&1 | tail -20
timeout 60 npm test
`;

const DOCUMENTS = [
  "cat > deploy.sh <<'EOF'\n#!/bin/sh\ncurl -X POST https://api.example.com/deploy\ngit push origin main\nEOF",
  "cat <<EOF >> README.md\n发布步骤：\nnpm publish\ngit push --tags\nEOF",
  "tee notes.md <<'EOF'\n$(curl -X POST https://api.example.com/orders)\nEOF",
  "git commit -m \"$(cat <<'EOF'\nDocument git push\n\nRun curl -X POST first.\nEOF\n)\"",
  "python3 - <<'EOF'\nimport json, re\nprint(re.sub('post', 'get', open('a.txt').read()))\nEOF",
  "node <<'EOF'\nconst seen = new Map();\nseen.delete('https://example.com');\nEOF",
  "bash <<'EOF'\nset -e\nnpm ci\nnpm test\nEOF",
];

/** Model-written commands of an agent's ordinary day. None of them is even a possible write. */
export const EVERYDAY_COMMANDS: readonly string[] = [...ONE_LINERS.trim().split("\n"), ...DOCUMENTS];
