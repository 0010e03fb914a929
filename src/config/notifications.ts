import { z } from "zod";
import { oneOrMore, wholeNumber } from "./fields.ts";

// No message here quotes a value, since any of them may be a secret in the wrong place.

export const SECRET_KEYS = ["url", "secret", "token"] as const;
export type SecretKey = (typeof SECRET_KEYS)[number];

const SYNONYMS: Record<string, string> = { lark: "feishu", 飞书: "feishu" };

const text = z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), z.string().min(1));
const url = z
  .string()
  .refine(
    (written) => /^https?:\/\/\S+$/i.test(written) && URL.canParse(written),
    "expected the whole URL, which begins with https:// or http://",
  );
const variable = z
  .string()
  .regex(/^[A-Z_][A-Z\d_]*$/, "expected the name of a variable, in capitals, and not its value");

/** They hold for a variable's value too. */
export const SECRET_FORMS: Record<SecretKey, z.ZodType<string>> = {
  url,
  secret: text.refine(
    (written) => !written.startsWith("whsec_") || /^whsec_[A-Za-z\d+/]{2,}={0,2}$/.test(written),
    "expected base64 after whsec_",
  ),
  token: z.string().regex(/^(?:bot)?\d+:[\w-]+$/, "expected the token from @BotFather: digits, a colon and letters"),
};

const common = {
  name: text.pipe(z.string().regex(/^[\p{L}\p{N} _.#-]{1,40}$/u, "expected a short name, with no symbols")).optional(),
  language: z.preprocess((value) => String(value).toLowerCase().split(/[-_]/)[0], z.enum(["en", "zh"])).optional(),
};
const address = { url: url.optional(), url_env: variable.optional() };
const signing = { secret: SECRET_FORMS.secret.optional(), secret_env: variable.optional() };

const typed = z.discriminatedUnion(
  "type",
  [
    z.strictObject({
      type: z.literal("feishu"),
      ...common,
      ...address,
      ...signing,
      keyword: text.pipe(z.string().max(100)).optional(),
    }),
    z.strictObject({
      type: z.literal("telegram"),
      ...common,
      token: SECRET_FORMS.token.optional(),
      token_env: variable.optional(),
      chat_id: z.preprocess(
        String,
        z.string().regex(/^(?:-?\d+|@\w+)$/, 'expected the chat\'s number, or a public "@name" in quotes'),
      ),
      topic: wholeNumber(1).optional(),
      api_base: url.default("https://api.telegram.org"),
    }),
    z.strictObject({ type: z.literal("slack"), ...common, ...address }),
    z.strictObject({ type: z.literal("webhook"), ...common, ...address, ...signing }),
  ],
  { error: "expected a `type` of feishu, lark, telegram, slack or webhook" },
);

const REQUIRED: Record<z.output<typeof typed>["type"], SecretKey[]> = {
  feishu: ["url"],
  telegram: ["token"],
  slack: ["url"],
  webhook: ["url", "secret"],
};

const channel = z.preprocess(tidied, typed).superRefine((written, context) => {
  for (const key of SECRET_KEYS) {
    const given = [key, `${key}_env`].filter((name) => name in written).length;
    if (given === 2) context.addIssue(`give \`${key}\` or \`${key}_env\`, not both`);
    if (given === 0 && REQUIRED[written.type].includes(key)) context.addIssue(`needs \`${key}\` or \`${key}_env\``);
  }
});

export const notifications = oneOrMore(channel)
  .transform((channels, context) => {
    const names = channels.map(({ name }) => name);
    return channels.map((written, index) => {
      if (written.name && names.indexOf(written.name) < index) {
        context.addIssue({ code: "custom", path: [index, "name"], message: "another channel has this name" });
      }
      let name = written.name ?? written.type;
      for (let count = 2; !written.name && names.includes(name); count++) name = `${written.type}-${count}`;
      names[index] = name;
      return { ...written, name };
    });
  })
  .prefault([]);

/** As written: a secret may be the name of a variable. */
export type ChannelConfig = z.output<typeof notifications>[number];

/** The list as the user wrote it, fit to be shown. */
export function withoutSecrets(written: unknown): unknown {
  const hide = (key: string, value: unknown): unknown => {
    if (key === "api_base" && typeof value === "string") return value.replace(/\/\/.*@/, "//[redacted]@");
    return value && SECRET_KEYS.includes(key as SecretKey) ? "[redacted]" : value;
  };
  return JSON.parse(JSON.stringify(written, hide));
}

/** Takes a channel as people type and paste it. */
function tidied(written: unknown): unknown {
  if (typeof written !== "object" || written === null || Array.isArray(written)) return written;
  const entries = Object.entries(written).flatMap(([key, given]): [string, unknown][] => {
    // With no space after its colon, a value becomes part of the key, which the error would quote.
    if (!/^\w{1,16}$/.test(key)) return [[`${/^\w{0,16}(?=[:：])/.exec(key) ?? ""}…`, given]];
    if (typeof given !== "string") return given === null ? [] : [[key, given]];
    const value = given.replace(/\p{Cf}/gu, "").trim();
    const named = /^\$\{?([A-Z_][A-Z\d_]*)\}?$/.exec(value)?.[1];
    const secret = SECRET_KEYS.find((name) => key === name || key === `${name}_env`);
    if (named && secret) return [[`${secret}_env`, named]];
    if (key === "type") return [[key, SYNONYMS[value.toLowerCase()] ?? value.toLowerCase()]];
    return value === "" ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}
