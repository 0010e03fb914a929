/** A program's subcommands that write. */
export interface VerbRow {
  programs: string;
  /** Separated by commas. `a/b` is either word, and `*` is any. */
  verbs: string;
  /** The verb that it takes when given none, or just a folder. */
  byDefault?: string;
  /** How many of the operands after the verb name what it acts on. */
  operands?: number;
  /** Options that name what it acts on. `a/b` are two spellings of one. */
  names?: string;
  /** It writes only if its arguments, joined by spaces, match; or only if they do not. */
  when?: RegExp;
  unless?: RegExp;
  /** What it sends is the folder that it runs in, so that is part of its target. */
  ofFolder?: boolean;
}

const TO_A_BUCKET = /\s(?:s3|gs|oss|cos):\/\/\S*(?:\s+-.*)?$/;

export const VERBS_BY_INTENT: Record<string, VerbRow[]> = {
  "package.publish": [
    { programs: "npm", verbs: "unpublish,deprecate,dist-tag add/rm", operands: 2 },
    { programs: "cargo", verbs: "publish,yank", names: "package/p registry", ofFolder: true },
    { programs: "twine", verbs: "upload", names: "repository/r repository-url", ofFolder: true },
    { programs: "poetry uv flit hatch pdm rye maturin", verbs: "publish", names: "repository/r index", ofFolder: true },
    { programs: "gem", verbs: "push,yank", operands: 1 },
    { programs: "docker", verbs: "push,image/manifest push", operands: 1 },
    { programs: "docker", verbs: "compose push", ofFolder: true },
    { programs: "skopeo", verbs: "copy", operands: 2, when: /docker:\/\/\S+$/ },
    { programs: "crane", verbs: "push,copy,cp,tag", operands: 2 },
    { programs: "docker", verbs: "build,buildx build/bake", when: /(^| )--push( |$)/, names: "tag/t" },
    { programs: "helm oras", verbs: "push", operands: 2 },
    { programs: "dotnet", verbs: "nuget push", operands: 1 },
    { programs: "nuget", verbs: "push", operands: 1 },
    { programs: "pod", verbs: "trunk/repo push", ofFolder: true },
    { programs: "dart flutter", verbs: "pub publish", ofFolder: true },
    {
      programs: "clawhub",
      verbs: "publish,skill/package publish,sync",
      operands: 1,
      names: "slug version",
      ofFolder: true,
    },
    { programs: "vsce ovsx lerna changeset jsr deno", verbs: "publish", ofFolder: true },
    {
      programs: "goreleaser",
      verbs: "release",
      byDefault: "release",
      unless: /--snapshot|--skip.publish/,
      ofFolder: true,
    },
    {
      programs: "semantic-release release-it np",
      verbs: "publish,patch,minor,major",
      byDefault: "publish",
      ofFolder: true,
    },
    { programs: "hf", verbs: "upload", operands: 2 },
  ],
  "deploy.run": [
    {
      programs: "vercel",
      verbs: "deploy,redeploy,promote,rollback,remove,rm",
      byDefault: "deploy",
      names: "prod target",
      ofFolder: true,
    },
    { programs: "netlify", verbs: "deploy", names: "prod/p site/s alias", ofFolder: true },
    {
      programs: "wrangler",
      verbs: "deploy,publish,rollback,delete,pages deploy/publish,versions deploy/upload,secret put/delete/bulk",
      names: "env/e name project-name branch",
      ofFolder: true,
    },
    {
      programs: "fly",
      verbs: "deploy,launch,scale count/vm/memory,secrets set/unset,apps destroy/restart",
      names: "app/a config/c",
      ofFolder: true,
    },
    { programs: "firebase", verbs: "deploy,hosting:channel:deploy", names: "project/P only", ofFolder: true },
    {
      programs: "kubectl oc",
      verbs: "apply,create,replace,patch,delete,scale,expose,run,drain,set *,rollout restart/undo",
      operands: 2,
      names: "filename/f kustomize/k namespace/n context",
      unless: /^apply view-last|^create token/,
    },
    {
      programs: "helm",
      verbs: "install,upgrade,uninstall,rollback,delete",
      operands: 1,
      names: "namespace/n kube-context",
    },
    { programs: "helmfile", verbs: "apply,sync,destroy", names: "environment/e", ofFolder: true },
    { programs: "terraform terragrunt", verbs: "apply,destroy,run-all apply/destroy", names: "chdir", ofFolder: true },
    { programs: "pulumi", verbs: "up,destroy", names: "stack/s", ofFolder: true },
    { programs: "serverless s sst", verbs: "deploy,remove", names: "stage/s region/r", ofFolder: true },
    { programs: "cdk cdktf sam", verbs: "deploy,destroy,delete", operands: 1, names: "stack-name", ofFolder: true },
    {
      programs: "ansible-playbook",
      verbs: "*",
      names: "inventory/i limit/l",
      unless: /--check|--syntax-check|--list-|(^| )-C( |$)/,
    },
    { programs: "railway azd", verbs: "up,deploy,redeploy", names: "service/s environment/e", ofFolder: true },
    {
      programs: "heroku",
      verbs: "container:push,container:release,releases:rollback,config:set,ps:scale,pipelines:promote",
      names: "app/a",
    },
    {
      programs: "supabase",
      verbs: "functions deploy,db push",
      operands: 1,
      names: "project-ref",
      unless: /--local/,
      ofFolder: true,
    },
    { programs: "eas", verbs: "update,submit,deploy", names: "platform/p branch", ofFolder: true },
    {
      programs: "eb kamal dep deployctl modal convex tcb cloudbase edgeone hexo hugo docusaurus mike",
      verbs: "deploy,* deploy",
      ofFolder: true,
    },
    { programs: "hexo", verbs: "d", ofFolder: true },
    { programs: "hexo", verbs: "g,generate", when: / (-d|--deploy)( |$)/, ofFolder: true },
    { programs: "pm2", verbs: "deploy", operands: 2, ofFolder: true },
    { programs: "amplify", verbs: "push,publish", ofFolder: true },
    { programs: "cap", verbs: "* deploy", ofFolder: true },
    { programs: "mkdocs", verbs: "gh-deploy", ofFolder: true },
    { programs: "gh-pages surge", verbs: "deploy", byDefault: "deploy", ofFolder: true },
    { programs: "skaffold", verbs: "run,deploy", ofFolder: true },
    { programs: "argocd", verbs: "app sync/create/delete/rollback", operands: 1 },
    { programs: "nomad", verbs: "run,job run", operands: 1 },
    { programs: "docker", verbs: "stack deploy,service update/create", operands: 1 },
    { programs: "fastlane", verbs: "deploy/release/beta/deliver/pilot/supply,* deploy/release/beta", ofFolder: true },
    { programs: "ntn", verbs: "workers deploy", ofFolder: true },
  ],
  "file.upload": [
    { programs: "aws", verbs: "s3 cp/sync/mv/rm", operands: 2, when: TO_A_BUCKET },
    { programs: "gcloud", verbs: "storage cp/rsync/mv/rm", operands: 2, when: TO_A_BUCKET },
    { programs: "gsutil ossutil coscli", verbs: "cp/rsync/sync/mv/rm", operands: 2, when: TO_A_BUCKET },
    { programs: "aliyun", verbs: "oss/ossutil cp/sync/rm", operands: 2, when: TO_A_BUCKET },
    { programs: "wrangler", verbs: "r2 object put/delete,kv key put/delete", operands: 1, unless: /--local/ },
    { programs: "coscmd", verbs: "upload,delete", operands: 2 },
    {
      programs: "rclone",
      verbs: "copy,copyto,sync,move,moveto",
      operands: 2,
      when: /^\w+ (-\S+ )*\S+ [\w-]{2,}:/,
      unless: / -n( |$)/,
    },
    { programs: "gog", verbs: "drive upload", operands: 1, names: "parent" },
    { programs: "xurl", verbs: "media upload", operands: 1 },
  ],
  "message.send": [
    { programs: "wacli", verbs: "send *", names: "to" },
    { programs: "imsg", verbs: "send", names: "to chat-id" },
    { programs: "signal-cli", verbs: "send", operands: 5, names: "group-id/g" },
    { programs: "telegram-send apprise", verbs: "send", byDefault: "send", unless: /--configure|--details/ },
    { programs: "mosquitto_pub", verbs: "publish", byDefault: "publish", names: "host/h topic/t" },
    { programs: "ntfy", verbs: "publish/pub/send", operands: 1 },
    { programs: "twilio", verbs: "api:core:messages:create,api:core:calls:create,email:send", names: "to" },
    { programs: "slack slack-cli", verbs: "chat send", names: "channel" },
    { programs: "xurl", verbs: "dm", operands: 1 },
  ],
  "mail.send": [{ programs: "git", verbs: "send-email", names: "to", ofFolder: true }],
  "git.push": [
    { programs: "git", verbs: "subtree push", operands: 2, ofFolder: true },
    { programs: "jj", verbs: "git push", names: "remote bookmark/b", ofFolder: true },
    { programs: "hg", verbs: "push", operands: 1, ofFolder: true },
    { programs: "svn", verbs: "commit,ci", ofFolder: true },
  ],
  "post.create": [
    { programs: "xurl bird toot", verbs: "post,tweet" },
    { programs: "xurl bird", verbs: "reply,quote", operands: 1 },
  ],
  "service.write": [
    {
      programs: "xurl",
      verbs: "delete,like,unlike,repost,unrepost,bookmark,unbookmark,follow,unfollow,block,unblock,mute,unmute",
      operands: 1,
    },
    {
      programs: "xurl ntn",
      verbs: "api *,*",
      when: /(^| )((-X|--request|--method) ?(POST|PUT|PATCH|DELETE)|-d|--data)( |$)/,
      unless: /--spec|--docs|\/(search|query)\b/,
    },
    {
      programs: "ntn",
      verbs: "api *",
      when: /^api \/?v1\/\S+ [^-\s][^\s=]*=[^=]/,
      unless: /\/(search|query)\b|-X GET/,
    },
    { programs: "ntn", verbs: "pages create/update/trash,files create", operands: 1, names: "parent" },
    {
      programs: "gog",
      verbs:
        "calendar create/update/delete/respond,sheets update/append/clear,drive share/delete,contacts/tasks create/add,gmail drafts create",
      operands: 2,
    },
    {
      programs: "glab tea",
      verbs: "issue/mr/pr/release create/note/comment/merge/close/update/approve/delete,ci run",
      operands: 1,
      names: "repo/R",
      ofFolder: true,
    },
    {
      programs: "jira linear",
      verbs: "issue create/edit/move/assign/delete,issue comment add",
      operands: 1,
      names: "project/p",
    },
    {
      programs: "stripe",
      verbs: "* create/update/delete/cancel/confirm/capture/pay,post,delete",
      operands: 1,
      names: "customer charge payment-intent",
    },
    { programs: "ordercli", verbs: "* reorder", operands: 1, when: /--confirm/ },
  ],
};
