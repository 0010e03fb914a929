/** A gh subcommand that writes, as the REST request that does the same. */
export interface Action {
  /** A method and a path, under the repository unless it starts with `/`. `{0}` is the first operand. */
  request: string;
  /** Its options. Each becomes the field of its name, or of the name in `renames`. */
  options?: string;
  renames?: Record<string, string>;
  /** Fields that the subcommand implies. */
  implies?: Record<string, string>;
  /** The fields that its operands fill. Further operands are kept as a list. */
  operands?: string[];
  /** It makes one changing request, unless it is given one of these options. Left out, it may always make several. */
  singleUnless?: string[];
  /** It sends files or commits, or acts on the checked-out branch. */
  local?: true;
}

const BODY = "b|body= F|body-file= attach=";
const CREATE = `${BODY} t|title= a|assignee= l|label= m|milestone= p|project= T|template= recover= w|web`;
const EDIT = `${BODY} t|title= m|milestone= B|base= type= parent= ${["assignee", "label", "project", "reviewer", "blocked-by", "blocking", "sub-issue"].map((what) => `add-${what}= remove-${what}=`).join(" ")}`;
const NOTES = "n|notes= F|notes-file= t|title= target= tag= discussion-category= notes-start-tag= d|draft p|prerelease";
const SETTING = "b|body= a|app= e|env= o|org= f|env-file= r|repos= v|visibility= u|user";
const LABEL = "c|color= d|description= n|name= f|force";
const LISTS = { label: "labels", assignee: "assignees" };
const RELEASE = { notes: "body", title: "name", target: "target_commitish" };

const comment: Action = { request: "POST issues/{0}/comments", options: `${BODY} w|web`, singleUnless: ["attach"] };
const state = (path: string, to: string): Action => ({
  request: `PATCH ${path}/{0}`,
  options: "c|comment= r|reason= duplicate-of= d|delete-branch",
  implies: { state: to },
  singleUnless: ["comment", "delete-branch"],
});
const single = (request: string, options?: string): Action => ({ request, options, singleUnless: [] });

export const ACTIONS: Readonly<Record<string, Action>> = {
  "issue create": {
    request: "POST issues",
    options: `${CREATE} type= parent= blocked-by= blocking=`,
    renames: LISTS,
    singleUnless: ["assignee", "project", "type", "parent", "blocked-by", "blocking", "attach"],
  },
  "issue comment": comment,
  "issue edit": { request: "PATCH issues/{0}", options: EDIT },
  "issue close": state("issues", "closed"),
  "issue reopen": state("issues", "open"),
  "issue delete": single("DELETE issues/{0}"),
  "issue lock": single("PUT issues/{0}/lock", "r|reason="),
  "issue unlock": single("DELETE issues/{0}/lock"),
  "issue pin": single("PUT issues/{0}/pin"),
  "issue unpin": single("DELETE issues/{0}/pin"),
  "issue transfer": single("POST issues/{0}/transfer"),
  "issue develop": { request: "POST issues/{0}/branches", options: "b|base= n|name= branch-repo= worktree= l|list" },
  "pr create": {
    request: "POST pulls",
    options: `${CREATE} B|base= H|head= r|reviewer= d|draft f|fill`,
    renames: LISTS,
    singleUnless: ["assignee", "label", "milestone", "project", "reviewer", "attach"],
    local: true,
  },
  "pr comment": comment,
  "pr edit": { request: "PATCH pulls/{0}", options: EDIT },
  "pr close": state("pulls", "closed"),
  "pr reopen": state("pulls", "open"),
  "pr ready": single("PUT pulls/{0}/ready"),
  "pr lock": single("PUT issues/{0}/lock", "r|reason="),
  "pr unlock": single("DELETE issues/{0}/lock"),
  "pr merge": {
    request: "PUT pulls/{0}/merge",
    options: `${BODY} t|subject= A|author-email= match-head-commit= d|delete-branch m|merge r|rebase s|squash`,
    singleUnless: ["delete-branch"],
  },
  "pr review": single("POST pulls/{0}/reviews", `${BODY} a|approve c|comment r|request-changes`),
  "pr revert": single("POST pulls/{0}/revert", `${BODY} t|title= d|draft`),
  "pr update-branch": { ...single("PUT pulls/{0}/update-branch"), local: true },
  "discussion create": { request: "POST discussions", options: `${BODY} t|title= c|category= l|label=` },
  "discussion comment": single("POST discussions/{0}/comments", BODY),
  "discussion edit": { request: "PATCH discussions/{0}", options: `${EDIT} c|category=` },
  "release create": { ...single("POST releases", NOTES), renames: RELEASE, operands: ["tag_name"] },
  "release edit": { ...single("PATCH releases/tags/{0}", NOTES), renames: RELEASE },
  "release upload": { request: "POST releases/tags/{0}/assets", local: true },
  "release delete": { request: "DELETE releases/tags/{0}", singleUnless: ["cleanup-tag"] },
  "release delete-asset": single("DELETE releases/tags/{0}/assets/{1}"),
  "gist create": { ...single("POST /gists", "d|desc= f|filename= p|public"), operands: ["file"], local: true },
  "gist edit": { ...single("PATCH /gists/{0}", "a|add= d|desc= f|filename= r|remove="), local: true },
  "gist rename": single("PATCH /gists/{0}"),
  "gist delete": single("DELETE /gists/{0}"),
  "repo create": {
    request: "POST /user/repos",
    options: "d|description= g|gitignore= h|homepage= l|license= r|remote= s|source= t|team= p|template= c|clone",
    operands: ["name"],
    singleUnless: ["source", "clone", "template", "team"],
  },
  "repo fork": { request: "POST forks", options: "fork-name= org= remote-name=" },
  "repo edit": {
    request: "PATCH ",
    options:
      "add-topic= remove-topic= default-branch= d|description= h|homepage= visibility= squash-merge-commit-message=",
  },
  "repo rename": { request: "PATCH ", operands: ["name"] },
  "repo archive": { ...single("PATCH "), implies: { archived: "true" } },
  "repo unarchive": { ...single("PATCH "), implies: { archived: "false" } },
  "repo delete": single("DELETE "),
  "repo sync": { ...single("POST merge-upstream", "b|branch= s|source="), local: true },
  "repo deploy-key add": single("POST keys", "t|title="),
  "repo deploy-key delete": single("DELETE keys/{0}"),
  "repo autolink create": single("POST autolinks"),
  "repo autolink delete": single("DELETE autolinks/{0}"),
  "workflow run": { ...single("POST actions/workflows/{0}/dispatches", "F|field= f|raw-field= r|ref="), local: true },
  "workflow enable": single("PUT actions/workflows/{0}/enable"),
  "workflow disable": single("PUT actions/workflows/{0}/disable"),
  "run rerun": { ...single("POST actions/runs/{0}/rerun", "j|job="), local: true },
  "run cancel": single("POST actions/runs/{0}/cancel"),
  "run delete": single("DELETE actions/runs/{0}"),
  "cache delete": { request: "DELETE actions/caches/{0}", options: "r|ref= a|all" },
  "label create": { ...single("POST labels", LABEL), operands: ["name"] },
  "label edit": single("PATCH labels/{0}", LABEL),
  "label delete": single("DELETE labels/{0}"),
  "label clone": { request: "POST labels" },
  "secret set": { request: "PUT actions/secrets/{0}", options: SETTING, singleUnless: ["env-file"] },
  "secret delete": single("DELETE actions/secrets/{0}", SETTING),
  "variable set": { request: "PUT actions/variables/{0}", options: SETTING, singleUnless: ["env-file"] },
  "variable delete": single("DELETE actions/variables/{0}", SETTING),
  "ssh-key add": single("POST /user/keys", "t|title= type="),
  "ssh-key delete": single("DELETE /user/keys/{0}"),
  "gpg-key add": single("POST /user/gpg_keys", "t|title="),
  "gpg-key delete": single("DELETE /user/gpg_keys/{0}"),
};

/** For the groups that have no REST twin, the verbs that write. */
export const OTHER_GROUPS = new Set(["project", "codespace", "agent-task"]);
export const WRITING_VERB =
  /^((item|field)-)?(create|add|edit|delete|archive|close|copy|(un)?link|mark-template|rebuild|stop)$/;
