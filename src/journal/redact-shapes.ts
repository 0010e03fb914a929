// Every repeat here is bounded, or ends its pattern, or has one place to start from, so each search is linear.

/** Secrets that give themselves away. */
const TOKENS = [
  /sk-(?=[\w-]{0,60}(?:[A-Z]|[a-z\d]{20}))[\w-]{16}[\w-]*/,
  /(?:[sr]k_(?:live|test)|whsec)_\w{10}\w*/,
  /(?:gh[pousr]|npm|hf|gsk|r8|shpat|ntn|lin_api|dop_v1|sbp)_[A-Za-z\d]{20}[A-Za-z\d]*/,
  /clawmend_[\da-f]{64}/,
  /github_pat_\w{20}\w*/,
  /(?:glpat-|pypi-AgE|ya29\.|GOCSPX-|tskey-|hvs\.)[\w-]{16}[\w.-]*/,
  /(?:xai|pplx|tvly|tvly-dev)-[A-Za-z\d]{24}[A-Za-z\d]*/,
  /(?:xox[a-z]|xapp)-\d[\w-]{8}[\w-]*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /LTAI[A-Za-z\d]{12,24}\b/,
  /AIza[\w-]{30}[\w-]*/,
  /SG\.[\w-]{20,24}\.[\w-]{30}[\w-]*/,
  /eyJ[\w-]{8,2000}\.(?:eyJ|\.)[\w.-]*/,
  /\d{6,12}:AA[\w-]{30}[\w-]*/,
];

/** Secrets that their place gives away: what comes before, and the secret. */
const PLACES: [RegExp, RegExp][] = [
  [/\/bot/, /\d{3,12}(?::|%3[Aa])[\w-]+/],
  [/hooks\.slack\.com\/(?:services|workflows|triggers)\/(?:[A-Z\d]{1,24}\/){1,3}(?![A-Z\d]{1,24}\/)/, /[\w/]+/],
  [/discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,24}\//, /[\w-]+/],
  [/\/open-apis\/bot\/(?:v2\/)?hook\//, /[\w-]+/],
  [/office(?:365)?\.com\/webhook(?:b2)?\//, /[\w@/-]+/],
  [/(?:sctapi\.ftqq\.com|sc\.ftqq\.com|push\.ft07\.com\/send)\//, /\w+/],
  [/api\.day\.app\/(?!push\b)/, /\w+/],
  [/\/cgi-bin\/webhook\/\w{1,20}\?(?:\w{1,20}=\w{1,20}&){0,3}key=/, /[\w-]+/],
  [/maker\.ifttt\.com\/trigger\/[\w/-]{1,80}\/key\//, /[\w-]+/],
  [/hooks\.zapier\.com\/hooks\/catch\/\d{1,16}\//, /\w+/],
  [/[?&]key=/, /[A-Za-z\d]{30,40}(?![\w-])/],
  [/\b[Bb]earer /, /(?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{12}[\w.~+/=-]*/],
  // A password may hold an `@`. A user's name alone is a secret only if it is as long as a token.
  [/:\/\/[^\s/:@"'\\]{0,200}:/, /[^\s/?#"'\\]{1,2000}(?=@)/],
  [/https?:\/\//, /[\w-]{20,200}(?=:?@|:x-oauth-basic@)/],
];

/** Not in the middle of a word, though perhaps after an escaped line end. */
const WORD_START = String.raw`(?<![\w-](?<!\\[nrt]|%[\dA-F]{2}))`;

/** In each match, the secret is the one group that took part, and it ends the match. */
export const SHAPES: RegExp[] = [
  new RegExp(`${WORD_START}(${TOKENS.map(({ source }) => source).join("|")})`, "g"),
  new RegExp(PLACES.map(([before, secret]) => `${before.source}(${secret.source})`).join("|"), "g"),
  // The end may have been cut off.
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^"']*?(?:-----END [A-Z ]{1,40}-----|(?=\\{0,15}["'])|$))/g,
];
