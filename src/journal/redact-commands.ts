/** A command whose arguments are secrets, whatever their names. */
export interface SecretCommand {
  command: RegExp;
  /** What comes before a secret among its arguments. */
  flag: RegExp;
  /** The secret is what follows `name=`. */
  isPair?: boolean;
}

const OPERAND = /\s(?=\\{0,15}["']?\w[\w.-]{0,200}=)/g;

export const SECRET_COMMANDS: SecretCommand[] = [
  {
    command: /(?:gh secret|glab variable|keyvault secret|pulumi config) (?:set|update)\b/g,
    flag: /\s(?:-b[ =]?|-v |--(?:body|value)[ =]|--secret [\w.:-]{1,200} |<<< ?)/g,
  },
  { command: /create secret\b/g, flag: /\s--from-literal[ =]/g, isPair: true },
  { command: /(?:secretsmanager|put-parameter)\b/g, flag: /\s--(?:secret-(?:string|binary)|value)[ =]/g },
  {
    command: /(?:secrets set|config:(?:set|add)|(?:vault|bao) (?:kv (?:put|patch)|write)|appsettings set|eb setenv)\b/g,
    flag: OPERAND,
    isPair: true,
  },
  {
    command: /(?:env:set|env add|secret put|doppler secrets set)\b/g,
    flag: /(?<=(?:env:set|secrets set)) \w{1,200} (?!-)|<<< ?/g,
  },
];

/** The rest of a command, also where it stands in a JSON string. */
export const ARGUMENTS = /(?:"[^"\n]*"|'[^'\n]*'|\\\n|\\\\\\n|\\\\|\\(?!n)|[^\n|;&\\"']+|["']){0,2000}/y;

export const PRINTS = /(?:echo(?: -[neE]{1,3}){0,2}|printf(?: ["']?%s[\\n]{0,4}["']?| \\"%s[\\n]{0,4}\\")?) /g;
/** What follows a printed secret: a pipe into a command that takes one on its input. */
export const INTO_SECRET =
  /\\{0,15}["']?\s{0,8}\|[^\n|;&]{0,200}?(?:\bsecrets? (?:put|set|create|versions add)|\benv add|\bkv put|--password-stdin|--with-token)\b/y;
