/** `weak` names are also ordinary words, so they count only in `name=value` and as a quoted key. */
export type Secrecy = "password" | "strong" | "weak";

const MAY_BE_SECRET = /pass|pwd|secret|token|key|auth|cookie|credential|otp|sig|sess|pat$/i;

/** Read on the name in snake case. The first row that matches wins. */
const NAMES: [RegExp, Secrecy | undefined][] = [
  [/^no_|(?:^|_)(?:ask|has|use|with|show|is)_(?:password|pass|token|secret)$/, undefined],
  [/(?:page|next|continuation|sync|idempotency|max|per|eos|bos|pad|file|folder|doc|node|sheet)_?token$/, undefined],
  [/(?:password|passwd|passphrase|passcode|_pwd|_pass)$/, "password"],
  [/(?:secret|token|credentials?|authorization|cookie|secret_key_base|_pat|_auth|(?:^|_)t?otp)$/, "strong"],
  [/(?:api|access|secret|private|auth|signing|encryption|master|license|subscription)_?key$/, "strong"],
  [/(?:^|_)(?:app|client|account|admin|service|consumer|functions|device|send)_?key$/, "strong"],
  [/^(?:pass|pwd|auth|sig|sign|(?:x_amz_|x_goog_)?signature|jsessionid|phpsessid)$/, "weak"],
];

/** In a variable's name, as in `STRIPE_KEY`, a key is a credential unless it says otherwise. */
const KEY_VARIABLE = /^[A-Z][A-Z\d_]*_KEY$/;
const OTHER_KEY = /(?:CLAWMEND|IDEMPOTENCY|PUBLIC|CACHE|SORT|PARTITION|PRIMARY|FOREIGN|OBJECT|ISSUE|PROJECT|S3)_KEY$/;

/** Whether a header, flag, field or variable of this name holds a secret. */
export function secrecyOf(name: string): Secrecy | undefined {
  if (!MAY_BE_SECRET.test(name) || name === "PWD") return undefined;
  if (KEY_VARIABLE.test(name) && !OTHER_KEY.test(name)) return "strong";
  const snake = name
    .replace(/^-+/, "")
    .replace(/(?<=[a-z\d])(?=[A-Z])|-/g, "_")
    .toLowerCase();
  return NAMES.find(([pattern]) => pattern.test(snake))?.[1];
}
