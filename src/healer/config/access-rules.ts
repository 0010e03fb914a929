// Read on a setting's keys, joined with dots.

/** Values from the most closed to the most open. Those from `opensAt` on are never guessed. */
export const RANKED: { at: RegExp; order: string[]; opensAt: number }[] = [
  { at: /(dmPolicy|dm\.policy)$/, order: ["disabled", "allowlist", "pairing", "open"], opensAt: 3 },
  { at: /groupPolicy$/, order: ["disabled", "allowlist", "open"], opensAt: 2 },
  { at: /^gateway\.bind$/, order: ["loopback", "tailnet", "custom", "auto", "lan"], opensAt: 1 },
  { at: /^gateway\.auth\.mode$/, order: ["token", "password", "trusted-proxy", "none"], opensAt: 2 },
  { at: /tailscale\.mode$/, order: ["off", "serve", "funnel"], opensAt: 1 },
  { at: /sandbox\.mode$/, order: ["all", "non-main", "off"], opensAt: 2 },
  { at: /sandbox\.workspaceAccess$/, order: ["none", "ro", "rw"], opensAt: 2 },
  { at: /exec\.(mode|security)$/, order: ["deny", "allowlist", "ask", "auto", "full"], opensAt: 3 },
  { at: /exec\.ask$/, order: ["always", "on-miss", "off"], opensAt: 2 },
  { at: /exec\.host$/, order: ["sandbox", "auto", "node", "gateway"], opensAt: 2 },
  { at: /tools\.(byProvider\..+\.)?profile$/, order: ["minimal", "messaging", "coding", "full"], opensAt: 3 },
  { at: /sessions\.visibility$/, order: ["self", "tree", "agent", "all"], opensAt: 3 },
  { at: /elevatedDefault$/, order: ["off", "ask", "on", "full"], opensAt: 2 },
];

/** Closing these keeps the owner's own chat working, so it needs no asking. */
export const CLOSED_UNASKED = /(groupPolicy|gateway\.bind|tailscale\.mode)$/;

/** Switches that open something when true, and when false. */
export const OPENS_IF_TRUE =
  /(^|\.)((dangerously|allow|insecure|noSandbox|autoApprove)\w*|configWrites|(elevated|agentToAgent|terminal)\.enabled)$|^commands\.(bash|config|mcp|plugins|debug)$|^hooks\.enabled$|^gateway\.http\..*enabled$/;
export const OPENS_IF_FALSE = /(^|\.)(require\w+|workspaceOnly|readOnly\w*|strict\w*|(tls|approvals\.\w+)\.enabled)$/i;

/** What makes OpenClaw run a program, or load code. */
export const COMMAND =
  /(^|\.)(\w*[cC]ommand|\w*[aA]rgs|argv|bin|\w*(cli|executable|binary|script)Path|module|transformsDir|extraDirs|pathPrepend|load\.paths|(docker|browser)\.image|env\..+)$|^plugins\.slots\./;

/** Where requests, and the keys in them, are sent. */
export const ADDRESS = /(url|proxy|apiRoot|endpoint|homeserver)$/i;
export const FILE = /(^|\.)(workspace|cwd|agentDir|repoRoot|worktreeRoot|store|file|filePath)$/;

export const SECRET =
  /(token|secret|password|passphrase|api-?key|privateKey|encryptKey|serviceAccount|authorization)(File|Ref)?(\.(source|provider|id))?$/i;
export const DENY_LIST = /(^|\.)(deny|denyFrom|\w*[dD]enylist|blocked\w*)$/;
export const ALLOW_LIST = /(^|\.)(allow|alsoAllow|\w*[aA]llow(From|list)|allowed\w+)$/;

/** Sections in which any setting may bear on access. */
export const GUARDED_SECTION =
  /(^|\.)(auth|sandbox|exec|elevated|execApprovals|fs|ssrfPolicy|toolsBySender|byProvider|tailscale|tls|roles)(\.|$)|^(security|secrets|approvals|accessGroups|hooks|commands|gateway\.(nodes|tools|http))\./;
export const GUARDED_SETTING =
  /allow|deny|trusted|dangerously|insecure|require|owner|approv|admin|(dm|group|send|tool)Policy|dm\.policy|dmScope|identityLinks|BindHost|Roots$|\.skills$|^channels\..*\b(groups|guilds|channels|rooms|teams|direct|dms|users|actions)\b|^(channels|plugins|browser|mcp|skills|acp)\.(.*\.)?enabled$/i;
/** Within those, tuning. */
export const HARMLESS = /(Ms|Seconds|[lL]imit|Chars|Bytes|\.name|\.comment|systemPrompt|commands\.native\w*)$/;

/** An unknown key with a word like these was probably meant to restrict something, or holds a secret. */
export const TELLTALE_WORDS = (
  "allow allowed allowlist allowfrom whitelist deny denied denylist blacklist blocked blocklist banned forbid forbidden " +
  "restrict restricted only policy auth authentication sandbox exec elevated approval approvals approvers trusted " +
  "secure security owner admin admins require required permissions access private disable disabled " +
  "token secret password apikey credentials"
).split(" ");
/** The same in Chinese, which has no spaces between its words. */
export const TELLTALE_CHINESE =
  /禁|允许|[白黑]名单|限制|拒绝|屏蔽|仅|权限|认证|授权|审批|沙[箱盒]|管理员|安全|密[钥码]|秘钥|令牌/;
